import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import groundsight
from groundsight.core.check import Check, Kind, Piece
from groundsight.core.errors import InputError
from groundsight.core.record import Region
from groundsight.judges.annotations import AnnotationsJudge


def labelled(*boxes):
    regions = tuple(Region(label=label, bbox=box) for label, *box in boxes)
    return Piece("labels", objects=tuple(dict.fromkeys(r.label for r in regions)), regions=regions)


ROOM = labelled(
    ("dog", 10, 200, 80, 60), ("sofa", 200, 180, 200, 100), ("person", 420, 20, 60, 140)
)


def verdict(claim, *pieces):
    [(_, found)] = AnnotationsJudge().decide([Check(claim, pieces or (ROOM,))])
    return found


def conflict(earlier, later):
    check = Check(later, (Piece("earlier", text=earlier),), kind=Kind.CONTRADICTION)
    [(_, found)] = AnnotationsJudge().decide([check])
    return found.status == "contradicted"


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("There is no dog", "contradicted"),
        ("There is no cat", "supported"),
        ("A puppy near a couch", "supported"),
        ("Dogs", "contradicted"),
        ("people", "contradicted"),
        ("Three dogs", "contradicted"),
        ("The dog is purple", "unchecked"),
        ("The dog is right of the sofa", "contradicted"),
        ("A dog chases a cat", "unsupported"),
        ("A hot dog", "unsupported"),
        ("If there were a dog…", "unchecked"),
        ("So the answer is B", "unchecked"),
    ],
)
def test_where_token_matching_goes_wrong(claim, status):
    assert verdict(claim).status == status


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("I can see one dog and a woman.", "supported"),
        ("An animal lies by the furniture.", "supported"),
        ("A dog's tail is visible.", "supported"),
        ("The dog faces the sofa.", "supported"),
        ("There is a dog or a cat.", "supported"),
        ("There is an orange dog.", "supported"),
        ("A man waits at a bus stop.", "supported"),
        ("A dog looks like a bear.", "supported"),
        ("There is a dog bowl.", "unsupported"),
        ("There is a dog and a platypus.", "unsupported"),
        ("There is a tree.", "unsupported"),
        ("A lamp", "unsupported"),
        ("The cat is black.", "unsupported"),
        ("The sky is blue.", "unchecked"),
        ("The dog is sleeping.", "unchecked"),
        ("I don't see any dogs.", "contradicted"),
        ("The image does not contain a couch.", "contradicted"),
        ("The dog is not visible.", "contradicted"),
        ("There are no animals in the picture.", "contradicted"),
        ("There is no cat or dog.", "contradicted"),
        ("There is neither a cat nor a horse.", "supported"),
        ("There is no cat and a dog.", "supported"),
        ("There is a dog but no cat.", "supported"),
        ("There is a dog and no sofa.", "contradicted"),
        ("There is a dog, not a cat.", "supported"),
        ("There is no cat on the sofa.", "supported"),
        ("There is no dog on the sofa.", "unchecked"),
        ("There is no black dog.", "unchecked"),
        ("There is no woman.", "unchecked"),
        ("The dog is to the left of the couch.", "supported"),
        ("The dog is on the right side of the sofa.", "contradicted"),
        ("The dog is not left of the sofa.", "contradicted"),
        ("There is no dog right of the sofa.", "supported"),
        ("To the left of the sofa, there is a dog.", "supported"),
        ("Left of the dog is a sofa.", "contradicted"),
        ("The sofa has a dog to its right.", "contradicted"),
        ("The dog near the person is left of the sofa.", "supported"),
        ("The dog is left of the sofa and the person is right of the sofa.", "supported"),
        ("The person is above the dog.", "supported"),
        ("The person is below the dog.", "contradicted"),
        ("The dog is on the left.", "supported"),
        ("The dog is on the right side of the image.", "contradicted"),
    ],
)
def test_presence_negation_and_position(claim, status):
    assert verdict(claim).status == status


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("There are 3 dogs.", "supported"),
        ("Some puppies play.", "supported"),
        ("There are four animals.", "supported"),
        ("There are two dogs.", "contradicted"),
        ("There is only one dog.", "contradicted"),
        ("Two dogs are playing.", "supported"),
        ("There are two brown dogs.", "supported"),
        ("There are four brown dogs.", "contradicted"),
        ("There are at least two dogs.", "supported"),
        ("There are more than three dogs.", "contradicted"),
        ("The number of dogs is 3.", "supported"),
        ("Dogs: 5", "contradicted"),
        ("Horses: 0", "supported"),
        ("There are two dogs and one cat.", "contradicted"),
    ],
)
def test_counts(claim, status):
    pack = labelled(*[("dog", 50 * at, 0, 40, 40) for at in range(3)], ("cat", 0, 90, 9, 9))
    assert verdict(claim, pack).status == status


def test_labels_without_boxes_tell_no_count_or_position():
    names = Piece("labels", objects=("dog", "sofa"))
    assert verdict("Dogs lie near a sofa.", names).status == "supported"
    assert verdict("Three dogs", names).status == "unchecked"
    assert verdict("The dog is left of the sofa.", names).status == "unchecked"
    assert verdict("Three dogs", Piece("labels", objects=("dog", "dog"))).status == "contradicted"


@pytest.mark.parametrize(
    ("label", "claim", "status"),
    [
        ("Traffic_Light", "There is a traffic light.", "supported"),
        ("stethoscope", "A stethoscope hangs there.", "supported"),
        ("stethoscope", "There are no stethoscopes.", "contradicted"),
        ("race car", "There is a car.", "supported"),
        ("hot dog", "There is a dog.", "unsupported"),
        ("teddy bear", "There is no bear.", "unchecked"),
        ("man", "There is a woman.", "unsupported"),
        ("animal", "There is a dog.", "unsupported"),
        ("tree", "There is no tree.", "contradicted"),
    ],
)
def test_any_label_can_be_used(label, claim, status):
    assert verdict(claim, Piece("labels", objects=(label,))).status == status


def test_a_verdict_says_what_decided_it_and_what_labels_cannot_tell():
    assert "colour" in verdict("The dog is purple").reason
    assert verdict("A dog chases a cat").reason == "no label is 'cat'"
    assert verdict("There is no couch.").reason == "a label is 'sofa'"
    found = verdict("There is a brown dog on the grass.")
    assert found.details == {"unverified": ["brown", "grass"]}
    assert found.grounds[0].region == (10, 200, 80, 60)


def test_absence_must_hold_in_every_picture():
    street = labelled(("car", 0, 0, 9, 9))
    assert verdict("There is no dog.", street, ROOM).status == "contradicted"
    assert verdict("There is a dog.", street, ROOM).grounds[0].piece == 1


@pytest.mark.parametrize(
    ("earlier", "later", "conflicts"),
    [
        ("A dog", "no dog", True),
        ("A red car", "another, blue car", False),
        ("There is no dog.", "The puppy is asleep.", True),
        ("There is a dog.", "There is no puppy.", False),
        ("There is a dog.", "There is no dog on the sofa.", False),
        ("A dog is on the sofa.", "There is no dog on the sofa.", True),
        ("There is a red cube.", "There is no blue cube.", False),
        ("There is a red car.", "The car is blue.", True),
        ("The car is red.", "The car is blue.", True),
        ("The car is red.", "The car is not red.", True),
        ("The car is red.", "The other car is blue.", False),
        ("The car is red.", "There is a blue car.", False),
        ("The car on the left is red.", "The car on the right is blue.", False),
        ("There are two dogs.", "There are three dogs.", True),
        ("There are two dogs.", "There are three more dogs.", False),
        ("There are three dogs.", "Two dogs are asleep.", False),
        ("There are two dogs on the sofa.", "There are three dogs in the yard.", False),
        ("The dog is left of the sofa.", "The dog is right of the sofa.", True),
        ("The dog is left of the sofa.", "The sofa is right of the dog.", False),
        ("The dog is left of the sofa.", "The sofa is left of the dog.", True),
    ],
)
def test_contradictions(earlier, later, conflicts):
    assert conflict(earlier, later) is conflicts


WORDS = """there is are no not a the two 0 dog dogs sofa cat left right of on to its and or , : =
red number without if above more than orange dog's ² ."""
phrases = st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(phrases)
def test_a_verdict_does_not_depend_on_the_order_of_the_labels(claim):
    reordered = Piece("labels", objects=ROOM.objects[::-1], regions=ROOM.regions[::-1])
    assert verdict(claim).status == verdict(claim, reordered).status != "error"


def test_the_judge_takes_no_model():
    with pytest.raises(InputError, match="takes no model"):
        groundsight.evaluate([{"answer": "A dog."}], judge="annotations:big")
