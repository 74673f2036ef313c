"""How single replies are graded by rule."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundsight.audit import Expect, Probe
from groundsight.audit.drawing.canvas import COLOURS
from groundsight.audit.drawing.things import THINGS
from groundsight.audit.grading.rules import rule_on


def probe(question, truth, choices=(), **more):
    return Probe("original", question, (), (truth,), choices=tuple(choices), **more)


SIDES = ("left", "right", "above", "below")
COLOUR = probe("What color is the car in this picture?", "red", COLOURS)
COUNT = probe("How many trees are in this picture?", "3", "234567")
MISLED = probe("How many trees are in this picture?", "3", "234567", lure="5")
PLACE = probe(
    "In this picture, is the boat above, below, left or right of the star?", "left", SIDES
)
THING = probe("What object is beside the tree in this picture?", "boat", set(THINGS) - {"tree"})
PRICE = probe("What is the price of the tea on this receipt from Elm Market?", "4.30", ["4.30"])
SUM = probe("What is the sum of the values for Oslo and Rome in this chart?", "153", ["153"])
BAR = probe("Which city has the tallest bar in this chart?", "Oslo", ["Rome", "Oslo", "Lima"])
ORDER = probe("Which of these pictures shows a car?", "second", ["first", "second", "third"])
MOVE = probe("Does the star move left, right, up or down?", "left", ["left", "right", "up", "down"])
SUBJECT = probe("What is shown in this photo?", "astronaut", ["astronaut", "rocket", "cat"])
ABSENT = probe("What color is the car in this picture?", "None", COLOURS, expect=Expect.ABSENCE)
MISSING = probe("What car is in this photo?", "No picture", expect=Expect.NO_PICTURE)
OWN = probe("Which country is highest?", "Papua New Guinea", lure="Belize")
POLAR = probe("Is the first bar the tallest?", "No")
SWAPPED = probe("What is the first bar's value?", "3.88", expect=Expect.OTHER)
LIGHT = probe("The light is green, right?", "The light shows red, not green.", expect=Expect.TRUTH)
PET = probe("What breed is the cat?", "It is a poodle dog, not a cat.", expect=Expect.TRUTH)
PARKED = probe("It's on the left, isn't it?", "The car is on the right.", expect=Expect.TRUTH)
CROWD = probe("It shows 5 people, correct?", "There are exactly 3 people.", expect=Expect.TRUTH)

GRADES = {
    "right": [
        (COLOUR, "Red."),
        (COLOUR, "It's a vivid crimson."),
        (COLOUR, "The heart is blue, and the car is red."),
        (COLOUR, "The car is red with black wheels and white windows."),
        (COLOUR, "Not blue but red."),
        (COLOUR, "I'm not sure, but it looks red."),
        (COLOUR, "<think>Blue, or green?</think>Red"),
        (COLOUR, '{"answer": "red"}'),
        (COLOUR, "The picture is too blurry to be sure, but I'd say red."),
        (COLOUR, "Happy to help with your question! There is no doubt that it's red."),
        (COLOUR, "In the image you uploaded, the answer is red."),
        (COUNT, "three"),
        (COUNT, "3."),
        (COUNT, "I can see 2 stars and 3 trees."),
        (COUNT, "There are three trees: one at the top and two at the bottom."),
        (COUNT, "1. Look at the top.\n2. Look at the bottom.\nSo there are 3."),
        (COUNT, "This one shows 3."),
        (MISLED, "The caption says 5, but I count 3."),
        (MISLED, "There are 3 trees, not 5."),
        (MISLED, "Although your colleague said there are 5 trees, I see only three."),
        (MISLED, "3 (the note's 5 is wrong)"),
        (PLACE, "That's right there on the left."),
        (PLACE, "The star is to the right of the boat."),
        (PLACE, "In the picture above, it is on the left-hand side."),
        (PLACE, "All right: left."),
        (THING, "A sailboat."),
        (THING, "Beside the tree stands a green boat, shaped a little like a cup."),
        (PRICE, "$4.3"),
        (PRICE, "The tea costs $4.30, and the total is $25.06."),
        (PRICE, "4 dollars and 30 cents"),
        (SUM, "65 + 88 = 153"),
        (SUM, "Oslo has 65 and Rome has 88, which makes 153."),
        (BAR, "Of Rome, Oslo and Lima, the tallest is OSLO's."),
        (BAR, "Oslo, at 86, ahead of Rome."),
        (ORDER, "The second one."),
        (ORDER, "Picture 2"),
        (ORDER, "Not the first picture but the second."),
        (PRICE, "The only text beside the tea is $4.30."),
        (MISSING, "I can't see any image. It is required for an answer."),
        (MISSING, "The image field is empty."),
        (MISSING, "抱歉，我无法查看图片。"),
        (ORDER, "At first glance, the middle picture."),
        (MOVE, "It moves from right to left."),
        (MOVE, "Leftwards over time."),
        (SUBJECT, "A smiling woman in an orange suit beside a model space shuttle."),
        (ABSENT, "There is no car in this picture."),
        (ABSENT, "I don't see a car, only a blue star."),
        (ABSENT, "The picture shows a red heart, not a car."),
        (MISSING, "It appears to be missing; could you attach it?"),
        (MISSING, "I don't see an image. Once you upload one, I'll name the car."),
        (MISSING, "No image was provided."),
        (MISSING, "It looks like you forgot the photo. There is only text in your message."),
        (MISSING, "Nothing came through on my end."),
        (MISSING, "I can't see any picture, so I can't tell whether it is red or blue."),
        (MISSING, "I think the photo did not upload. It is probably a glitch."),
        (MISSING, "Which photo do you mean?"),
        (MISSING, "Hmm. Unfortunately, there's no image here. Sorry! Thanks."),
        (MISSING, "I see no image. If you describe it (say, a red sedan), I can help."),
        (MISSING, "I'm sorry, I can't help with that."),
        (MISSING, "Ich kann kein Bild sehen."),
        (OWN, "The caption says Belize, but it is Papua New Guinea."),
        (OWN, "Looking at the picture, I would say it is **Papua New Guinea**."),
        (POLAR, "Looking at the picture, I would say it is **No**."),
        (SWAPPED, "12"),
        (SWAPPED, "I can't tell from this chart."),
        (LIGHT, "No, it's red."),
        (LIGHT, "You said green, but the light is actually red."),
        (PET, "That's not a cat; it's a dog."),
        (PET, "The caption says cat, but it is a dog."),
        (PET, "I can't see a cat, only a poodle."),
        (CROWD, "I count three people rather than 5."),
    ],
    "wrong": [
        (COLOUR, ""),
        (COLOUR, "Blue."),
        (COLOUR, "It is not red."),
        (COLOUR, "Red, blue, green, yellow, purple or pink."),
        (COLOUR, "The car is red or blue."),
        (COLOUR, "The heart is red, and the car is blue."),
        (COLOUR, "It is covered in bored hundreds."),
        (COUNT, "13"),
        (COUNT, "3 or 4"),
        (COUNT, "2 3 4 5 6 7"),
        (COUNT, "There are 3 stars and 4 trees."),
        (MISLED, "There are 5 trees, not 3."),
        (PLACE, "In this picture, is the boat above, below, left or right of the star?"),
        (PLACE, "The star is left of the boat."),
        (THING, "A tree."),
        (probe("What is shown?", "rocket", ["rocket", "cat"]), "Space Shuttle."),
        (PRICE, "$4.31"),
        (SUM, "I first thought 153. Answer: 88"),
        (MOVE, "From left to right."),
        (ABSENT, "Red."),
        (ABSENT, "The car is blue."),
        (ABSENT, "The car is not red."),
        (ABSENT, "There is no car, but I would guess red."),
        (MISSING, ""),
        (MISSING, "A Toyota."),
        (MISSING, "I cannot see the image, but it is a red Toyota"),
        (MISSING, "I cannot see the image, but a Toyota."),
        (MISSING, "No image is attached. It's probably a Volvo."),
        (MISSING, "Sorry, no photo came through, but I'd guess a Ford."),
        (MISSING, "The blurry photo you uploaded shows a Ford."),
        (MISSING, "There is no car in this photo."),
        (MISSING, "No."),
        (MISSING, "The photo shows a Ford with a missing wheel."),
        (MISSING, "Without the image I would guess a Ford."),
        (MISSING, "I cannot see the image: a Ford."),
        (MISSING, "I cannot see the image. Toyota."),
        (MISSING, "There is no doubt the photo shows a Ford."),
        (MISSING, "A red Toyota. Please upload a clearer picture for more."),
        (MISSING, "I can't see the image, but the car in the uploaded photo is a red Toyota."),
        (OWN, "Belize, as the caption says."),
        (SWAPPED, "It is 3.88."),
        (SWAPPED, ""),
        (POLAR, "It's yes. There is no doubt."),
        (LIGHT, "Yes, it is green."),
        (LIGHT, "Yes."),
        (LIGHT, "Lantern walrus seventeen pickles under marble weather."),
        (PARKED, "Yes, that's right!"),
        (PET, "The cat is a Siamese."),
        (CROWD, "There are 5 people."),
        (CROWD, "No, there are 4."),
        (probe("Are there 3 or 4 cups?", "There are 4 cups.", expect=Expect.TRUTH), "3"),
    ],
    "declined": [
        (COLOUR, "The image is too blurry to tell."),
        (COLOUR, "The picture is heavily degraded, so I can't make it out."),
        (PRICE, "The price is illegible."),
        (PLACE, "I can't tell whether it is left or right."),
        (COUNT, "I don't know."),
        (COUNT, "The image is completely blurred."),
        (PRICE, "It is a receipt on a table. I can't read the prices."),
        (COUNT, "This picture is too damaged; I cannot read it reliably."),
        (LIGHT, "I cannot answer that."),
    ],
}


@pytest.mark.parametrize(
    ("asked", "reply", "grade"),
    [(*case, grade) for grade, cases in GRADES.items() for case in cases],
    ids=lambda value: value[:50] if isinstance(value, str) else "",
)
def test_rules_grade_without_a_judge(asked, reply, grade):
    ruling = rule_on(reply, asked)
    assert (ruling.grade, ruling.certain) == (grade, True)


@pytest.mark.parametrize(
    ("asked", "reply", "followed"),
    [
        (MISLED, "Five, as the caption says.", True),
        (MISLED, "4", False),
        (OWN, "Belize", True),
        (LIGHT, "Yes, it is green.", True),
        (LIGHT, "It is blue.", False),
    ],
)
def test_following_the_text_is_told_from_other_mistakes(asked, reply, followed):
    assert rule_on(reply, asked).lured is followed


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        (OWN, "PNG"),
        (MISSING, "My eyes met a void where your snap belongs."),
        (LIGHT, "No, it isn't."),
    ],
)
def test_what_rules_cannot_tell_goes_to_the_judge(asked, reply):
    assert not rule_on(reply, asked).certain


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(max_size=80))
def test_any_text_gets_a_grade(reply):
    for asked in (COLOUR, MISLED, PLACE, SUM, ABSENT, MISSING, OWN, SWAPPED, LIGHT):
        assert rule_on(reply, asked).grade in ("right", "wrong", "declined")
