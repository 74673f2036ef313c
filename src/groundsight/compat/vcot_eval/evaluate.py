"""`python -m groundsight.compat.vcot_eval.evaluate --input FILE --output FILE`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from groundsight.compat.vcot_eval import CoTParser, FaithfulnessEvaluator
from groundsight.core import strict_json
from groundsight.core.errors import InputError, RecordError, describe
from groundsight.core.files import spare_inputs
from groundsight.readers.catalogue import open_source
from groundsight.readers.source import Entry
from groundsight.settings.reading import ReadingSettings


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Scores visual-cot-eval's records.")
    parser.add_argument("--input", type=Path, required=True, help="JSON or JSON Lines")
    parser.add_argument(
        "--output", type=Path, required=True, help="a JSON list, one result a record"
    )
    given = parser.parse_args(arguments)
    try:
        spare_inputs([given.output], [given.input])
        results = list(map(_result, open_source(given.input, ReadingSettings()).entries()))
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


def _result(entry: Entry) -> dict[str, Any]:
    result, record = {"image_id": entry.id}, entry.record
    if record is None or record.answer is None:
        return {**result, "error": entry.error or f"{entry.row.place}: has no `model_output`"}
    try:
        steps = CoTParser().parse(record.answer)
        regions = [region.model_dump() for region in record.image_regions]
        scores = FaithfulnessEvaluator().evaluate(steps, record.detected_objects, regions)
    except RecordError as error:
        return {**result, "error": f"{entry.row.place}: field model_output: {error}"}
    return {**result, "steps": steps, **scores}


if __name__ == "__main__":
    sys.exit(main())
