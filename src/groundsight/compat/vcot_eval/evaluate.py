"""`python -m groundsight.compat.vcot_eval.evaluate --input FILE --output FILE`."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from groundsight.compat.vcot_eval import CoTParser, FaithfulnessEvaluator
from groundsight.core import strict_json
from groundsight.core.errors import InputError, RecordError, describe
from groundsight.readers.json_files import json_rows
from groundsight.readers.source import Row


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Scores visual-cot-eval's records.")
    parser.add_argument("--input", type=Path, required=True, help="JSON or JSON Lines")
    parser.add_argument(
        "--output", type=Path, required=True, help="a JSON list, one result a record"
    )
    given = parser.parse_args(arguments)
    try:
        if given.output.resolve() == given.input.resolve():
            raise InputError("--output would overwrite --input")
        results = [_result(row) for row in json_rows(given.input)]
        if not results:
            raise InputError(f"{given.input} holds no records")
        given.output.parent.mkdir(parents=True, exist_ok=True)
        given.output.write_text(strict_json.dumps(results) + "\n", encoding="utf-8")
    except (InputError, OSError) as error:
        print(f"error: {describe(error)}", file=sys.stderr)
        return 2
    errors = [result["error"] for result in results if "error" in result]
    for message in errors:
        print(f"error: {message}", file=sys.stderr)
    return 3 if errors else 0


def _result(row: Row) -> dict[str, Any]:
    record = row.data if isinstance(row.data, Mapping) else {}
    result = {"image_id": record.get("image_id")}
    try:
        if not isinstance(record.get("model_output"), str):
            raise RecordError(row.error or "field model_output: must be text")
        steps = CoTParser().parse(record["model_output"])
        labels = record.get("detected_objects"), record.get("image_regions")
        return {**result, "steps": steps, **FaithfulnessEvaluator().evaluate(steps, *labels)}
    except RecordError as error:
        return {**result, "error": f"{row.place}: {error}"}


if __name__ == "__main__":
    sys.exit(main())
