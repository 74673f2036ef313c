"""How findings on several pieces of evidence make one verdict, with scripted scores."""

import math

import pytest
from PIL import Image

from groundsight.core.check import Check, Ground, Piece
from groundsight.core.picture import Picture
from groundsight.judges.local.clauses import divisions
from groundsight.judges.local.combining import combine
from groundsight.judges.local.findings import PAGES, PASSAGES, PHOTOGRAPHS, Finding, Role
from groundsight.judges.local.support import Support

PHOTO = Piece("photo", picture=Picture(Image.new("RGB", (8, 8))))
TEXT = Piece("text", "Some words.")


class Scripted:
    def __init__(self, script):
        self.script, self.asked = script, []

    def verify(self, checks):
        self.asked += [check.claim for check in checks]
        return [self.script.get(check.claim, []) for check in checks]


def seen(odds, piece=0, **more):
    return Finding(odds, PHOTOGRAPHS, (Ground(piece),), **more)


def read(odds, piece=1, **more):
    return Finding(odds, PASSAGES, (Ground(piece),), **more)


def find(claim, *verifiers):
    (finding,) = Support(verifiers).find([Check(claim, (PHOTO, TEXT))])
    return finding


def test_the_best_piece_decides():
    assert combine([read(-3), seen(1)]) == seen(1)


def test_only_photographs_that_come_close_discount_the_best():
    assert combine([seen(1), seen(-5, 1), seen(-5, 2)]).odds == 1
    assert combine([seen(1), seen(-1, 1)]).odds == pytest.approx(1 - 0.8 * math.log(2))


def test_a_contradiction_outranks_silence_but_not_support():
    against = read(-4, contradicted=True)
    assert combine([against, seen(-1)]) == against
    assert combine([against, seen(1)]) == seen(1)


def test_what_was_computed_decides_and_spares_the_models():
    computed = Finding(-3, PAGES, reason="The sum is 41.", role=Role.SETTLES)
    later = Scripted({"It is 39.": [read(4)]})
    assert find("It is 39.", Scripted({"It is 39.": [computed]}), later) == computed
    assert later.asked == []


@pytest.mark.parametrize(("odds", "asked"), [(2, []), (1, ["It is red."])])
def test_only_a_sure_finding_ends_the_asking(odds, asked):
    later = Scripted({})
    find("It is red.", Scripted({"It is red.": [read(odds)]}), later)
    assert later.asked == asked


def test_an_adjustment_adds_its_odds_and_explains_only_an_outcome_that_it_agrees_with():
    doubt = Finding(-2, PAGES, spans=((3, 5),), reason="No cell has 39.", role=Role.ADJUSTS)
    flagged, passed = combine([read(1), doubt]), combine([read(3), doubt])
    assert (flagged.odds, flagged.spans, flagged.reason) == (-1, doubt.spans, doubt.reason)
    assert passed == read(1)


def test_a_reason_does_not_outlive_the_outcome_that_it_explained():
    help_ = Finding(2, PAGES, role=Role.ADJUSTS)
    assert combine([read(-1, reason="Not there.", spans=((0, 2),)), help_]) == read(1)


def test_evidence_of_which_nothing_could_be_read_supports_nothing():
    assert find("It is red.", Scripted({})).odds < 0


@pytest.mark.parametrize(("dog", "odds"), [(-3, 2), (3, -3)])
def test_an_absence_must_hold_in_every_picture(dog, odds):
    script = {
        "There is no dog.": [seen(4), seen(4, 1)],
        "There is a dog.": [seen(-2), seen(dog, 1)],
    }
    finding = find("There is no dog.", Scripted(script))
    assert (finding.odds, finding.contradicted) == (odds, dog > 0)


@pytest.mark.parametrize(("second", "odds"), [(read(1), 1), (seen(1), -1), (read(-2), -1)])
def test_two_different_pieces_may_each_support_a_half(second, odds):
    claim = "The cup is red and was made in 1990."
    script = {
        claim: [seen(-1)],
        "The cup is red.": [seen(2)],
        "The cup was made in 1990.": [second],
    }
    assert find(claim, Scripted(script)).odds == odds


def test_a_long_claim_is_as_weak_as_its_weakest_sentence_and_keeps_its_spans():
    true, false = "The wall is long and old.", "The gate is blue."
    claim = " ".join([true] * 25 + [false])
    finding = find(claim, Scripted({true: [read(2)], false: [read(-2, spans=((12, 16),))]}))
    assert finding.odds == -2
    assert [claim[start:end] for start, end in finding.spans] == ["blue"]


@pytest.mark.parametrize(("painter", "odds", "pieces"), [(3, 2, {0, 1}), (-3, -1, {0})])
def test_a_photograph_does_not_pass_the_half_that_it_cannot_show(painter, odds, pieces):
    claim = "The square is red and the frame was painted by Tom."
    shown, unshown = next(iter(divisions(claim)))
    script = {claim: [seen(0.4)], shown: [seen(2)], unshown: [seen(-1), read(painter)]}
    found = find(claim, Scripted(script))
    assert (found.odds, {it.piece for it in found.grounds}) == (odds, pieces)
