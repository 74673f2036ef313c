"""Measures what unrelated evidence does to verdicts: beside the right piece, and in its place.

python benchmarks/judge/pieces.py ../shared/data CACHE
"""

import random
from dataclasses import replace

import numpy as np
import sets

from groundsight.judges.local.recipes import recipe_for

_SAMPLES = {"sugarcrepe": 120, "vlm-facts": 80, "factcheck": 160, "wice": 80, "pages": 60}
_ALONE = 50


def strangers(rows, everyone):
    """Nine pieces for each row, from a pool that belongs to other pictures or claims."""
    rng = random.Random(0)
    by_group = {row.group: row.evidence[0] for row in everyone}
    pool = rng.sample(sorted(by_group), 14)
    return [[by_group[g] for g in rng.sample([g for g in pool if g != r.group], 9)] for r in rows]


def main():
    options = sets.arguments(__doc__).parse_args()
    models = sets.Models(recipe_for(None), options.cache)
    heads = [recipe_for(None).heads] * sets.FOLDS
    lines = []
    for name, count in _SAMPLES.items():
        everyone = (
            sets.pages(options.data) if name == "pages" else sets.labelled(options.data, name)
        )
        rows = sets.drawn(everyone, count)
        others = list(zip(rows, strangers(rows, everyone), strict=True))
        true = np.array([row.label for row in rows])
        passed = [
            models.held_out(
                [replace(r, evidence=(*more[:n], *r.evidence)) for r, more in others], heads
            )
            >= 0
            for n in (0, 4, 9)
        ]
        moved = [replace(row, evidence=(more[0],)) for row, more in others if row.label][:_ALONE]
        lines.append(
            [
                *(name, len(rows)),
                *(
                    " → ".join(f"{each[kind].mean():.0%}" for each in passed)
                    for kind in (~true, true)
                ),
                f"{(models.held_out(moved, heads) >= 0).sum()} of {len(moved)}",
            ]
        )
    header = ["False claims passed, +0 → +4 → +9", "True claims passed", "Passed on a wrong piece"]
    sets.table(["Set", "Rows", *header], lines)


if __name__ == "__main__":
    main()
