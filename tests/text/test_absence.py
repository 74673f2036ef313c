import pytest

from groundsight.text.absence import as_presence, states_absence


@pytest.mark.parametrize(
    ("claim", "presence"),
    [
        ("There is no dog", "There is a dog"),
        ("No, there is no umbrella in the image.", "There is an umbrella in the image."),
        ("There are no people on the beach.", "There are people on the beach."),
        ("There aren’t any red cars.", "There are red cars."),
        ("There is no snow.", "There is snow."),
        ("The image does not show a dog.", "There is a dog."),
        ("None of the pictures show a dog.", "There is a dog."),
        ("I don't see any dogs.", "There are dogs."),
        ("No dog is visible.", "There is a dog."),
        ("No dogs.", "There are dogs."),
        ("A dog is not present in the photo.", "There is a dog in the photo."),
        ("Nobody is in the room.", "There is a person in the room."),
    ],
)
def test_an_absence_and_its_opposite(claim, presence):
    assert states_absence(claim)
    assert as_presence(claim) == presence


@pytest.mark.parametrize(
    "claim",
    [
        "There is a dog.",
        "No",
        "No, the dog is brown.",
        "No it is red",
        "The dog is not brown.",
        "A man with no hat sits here.",
        "There is a no parking sign.",
        "There is no doubt that a dog is here.",
        "There is no dog, but there is a cat.",
        "There is no dog and the cat is asleep.",
    ],
)
def test_a_claim_that_needs_something_present_is_no_absence(claim):
    assert not states_absence(claim)
    assert as_presence(claim) is None


@pytest.mark.parametrize("claim", ["图中没有狗。", "Es gibt keinen Hund.", "No hay ningún perro."])
def test_absence_in_another_language_is_known_but_not_reversed(claim):
    assert states_absence(claim)
    assert as_presence(claim) is None
