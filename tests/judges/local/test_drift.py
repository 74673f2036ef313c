"""Fails when the judge changes and its method numbers or published figures do not.

After a deliberate change, raise the verifier's `method`, measure it again as docs/accuracy.md
says, and run this file as a script to pin the new features.
"""

import json
from importlib.resources import files
from pathlib import Path

import pytest

from groundsight.cache import Cache
from groundsight.core.check import Check, Piece
from groundsight.core.picture import Picture
from groundsight.judges.local import build
from groundsight.judges.local.fitted import shipped
from groundsight.judges.local.recipes import recipe_for
from groundsight.judges.local.stamps import stamps
from groundsight.judges.local.support import Support
from groundsight.judges.local.verifiers import Models, open_verifiers
from groundsight.settings.judging import JudgeSettings

pytestmark = pytest.mark.models

PINNED = Path(__file__).with_name("pinned-features.json")
CAT = Piece("cat", picture=Picture(files("groundsight.samples").joinpath("cat.jpg").read_bytes()))
BRIDGE = Piece("bridge", "The Harbour Bridge opened in 1932. It is 503 metres long.")
CAFE = Piece("cafe", '{"name": "Luna", "WiFi": false, "TakeOut": true}')
FARES = Piece(
    "fares", "| Route | 2023 | 2024 |\n|---|---|---|\n| Ash | 20 | 26 |\n| Elm | 31 | 28 |"
)
CASES = {
    "The bridge opened in 1932.": BRIDGE,
    "The steel bridge in Sydney is 305 metres long.": BRIDGE,
    "Luna has WiFi.": CAFE,
    "Ash rose by 6 from 2023 to 2024.": FARES,
    "Elm was 31 in 2024.": FARES,
    "Two black cats.": CAT,
}
# Features that models compute vary with the processor's precision. The others are exact.
FROM_MODELS = {
    "odds",
    "risk",
    "entailment",
    "contradiction",
    "glance",
    "flat_no",
    "thing",
    "clause",
    "colour",
    "number",
    "side",
}


def features():
    recipe = recipe_for(None)
    verifiers = open_verifiers(Models(recipe, None, Cache()), recipe.heads)
    found = Support(verifiers.values()).find([Check(claim, (it,)) for claim, it in CASES.items()])
    return {
        claim: {
            name: round(float(value), 3) for name, value in {"odds": it.odds, **it.features}.items()
        }
        for claim, it in zip(CASES, found, strict=True)
    }


def test_the_published_figures_were_measured_on_this_judge():
    signature = build(None, JudgeSettings(), Cache()).signature()
    assert shipped("accuracy")["stamps"] == stamps(signature)


def test_the_features_have_not_drifted():
    assert features() == {
        claim: {
            name: pytest.approx(value, abs=0.8 if name in FROM_MODELS else 0.002)
            for name, value in pinned.items()
        }
        for claim, pinned in json.loads(PINNED.read_text()).items()
    }


if __name__ == "__main__":
    PINNED.write_text(json.dumps(features(), indent=1, sort_keys=True) + "\n")
