"""Runs for the tests of reports: tidy ones with chosen scores, and one full of hostile text."""

import threading
from contextlib import contextmanager
from pathlib import Path

import groundsight
from groundsight.judges.catalogue import JUDGES
from groundsight.report.viewer.server import listening
from groundsight.run.labelling.draw import Draw
from groundsight.run.labelling.labels import Labels, claim_keys
from groundsight.samples import DEMO
from tests.support.scripted import square

HOSTILE = (
    "<img src=x onerror=window.hacked=1></script><script>window.hacked=1</script>\"'&amp;]]>"
    " {{7*7}} | [link](javascript:x) `a` @everyone https://example.invalid \x1b[31m\x00\u202e\ufffe"
)


def answers(supported, ids=True, **fields):
    """A record for each truth value, with a question and a passage of its own."""
    return [
        {
            **({"id": f"r{n}"} if ids else {}),
            "question": f"What is in box {n}?",
            "evidence": [{"id": "p", "text": f"There are apples in box {n}."}],
            "answer": f"There are apples in box {n}." if holds else "Seven wolves sleep outside.",
            **fields,
        }
        for n, holds in enumerate(supported)
    ]


def run_of(records, out, metrics="faithfulness", **settings):
    """Needs the `word_judge` fixture."""
    return groundsight.evaluate(records, metrics, "words", out, overwrite=True, **settings)


def hostile_run(out="runs/hostile"):
    passage = {"id": HOSTILE, "title": HOSTILE, "text": f"Bees make honey. {HOSTILE}"}
    records = [
        {
            "id": f"={HOSTILE}",
            "question": f"+{HOSTILE}",
            "images": [square("red", "<b onclick=x>&.png")],
            "answer": f"🦉🦉 The square is red. Wolves {HOSTILE} howl [9]. Bees make honey [1].",
            "evidence": [passage, {"id": "copy", "text": passage["text"], "marker": HOSTILE}],
            "references": [HOSTILE],
            "relevant": [HOSTILE, f"gone {HOSTILE}"],
            "tags": {HOSTILE: HOSTILE},
        },
        *answers([True], tags={HOSTILE: "=1+1"}),
        {"id": "broken", "images": [f"{HOSTILE.replace(chr(0), '')}.png"], "answer": "A dog."},
        {"id": ["not", "text"], "answer": {"x": HOSTILE}, "evidence": 7, "tags": 3},
    ]
    return run_of(records, out, None, fail_under={"faithfulness": 0.99})


def staged_demo(out="runs/demo"):
    with JUDGES.temporarily("staged", "tests.support.staged_judge:build"):
        return groundsight.evaluate(DEMO, judge="staged", out=out, overwrite=True)


def label_drawn(run, count, verdict_for, skip=()):
    """Labels the first records of the draw, as a person would in the viewer."""
    draw, labels = Draw(run), Labels(run.path)
    lines = [draw.line(at) for at in range(count) if at not in skip]
    for line in lines:
        for position in claim_keys(line):
            labels.save(line, position, verdict_for(line), drawn=True)
    return lines


@contextmanager
def viewer(port=0):
    with listening(Path("runs"), port) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.port}"
        finally:
            server.shutdown()
            thread.join()
