"""Pictures and records that ship with the package. `CREDITS.md` says whose they are."""

from pathlib import Path

FOLDER = Path(__file__).parent
DEMO = FOLDER / "demo.jsonl"
