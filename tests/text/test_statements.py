import pytest

from groundsight.text import split_claims

OPTIONS = "What color is the car?\nA. red\nB. blue\nAnswer with the option's letter."


@pytest.mark.parametrize(
    ("question", "answer", "statement"),
    [
        ("How many dogs are there?", "3", "There are 3 dogs."),
        ("How many dogs are in the picture?", "Three.", "There are three dogs in the picture."),
        ("How many people are there?", "1", "There is 1 person."),
        ("How many dogs are there?", "None", "There are no dogs."),
        ("What is in box 0?", "Box 0 holds apples.", "Box 0 holds apples."),
        ("How many dogs?", "2 dogs", "There are 2 dogs."),
        ("How many dogs can you see?", "2", "There are 2 dogs."),
        ("How many men are wearing hats?", "2", "2 men are wearing hats."),
        ("How many legs does the table have?", "4", "The table has 4 legs."),
        ("How many cups is the man holding?", "2", "The man is holding 2 cups."),
        ("Is there a dog in the image?", "Yes", "There is a dog in the image."),
        ("Is there a dog? Answer yes or no.", "No.", "There is no dog."),
        ("Are there any dogs?", "No, there aren't.", "There are no dogs."),
        ("Are there three dogs?", "No", "There are not three dogs."),
        ("Is the dog asleep?", "No", "The dog is not asleep."),
        ("Is the square red?", "Yes", "The square is red."),
        ("Is it red?", "Yes, it is.", "It is red."),
        ("Is this a cat?", "no", "This is not a cat."),
        ("Is the cat on the sofa?", "Yes", "The cat is on the sofa."),
        ("Is the cat to the left of the dog?", "No", "The cat is not to the left of the dog."),
        (
            "Is the man in the red shirt holding a cup?",
            "Yes",
            "The man in the red shirt is holding a cup.",
        ),
        ("Does the image show a dog?", "No", "The image does not show a dog."),
        ("Does the man have a hat?", "Yes", "The man has a hat."),
        ("<image>\nWhat colour is the car?", "Red", "The car is red."),
        ("What is on the table?", "A red mug", "A red mug is on the table."),
        ("What is the man holding?", "an umbrella", "The man is holding an umbrella."),
        ("What is the dog doing?", "Sleeping", "The dog is sleeping."),
        ("What is the capital of France?", "Paris", "The capital of France is Paris."),
        ("What animal is this?", "A cat", "The animal is a cat."),
        ("What does the sign say?", "STOP", "The sign says STOP."),
        ("Where is the cat?", "Under the bed", "The cat is under the bed."),
        (
            "Which country has the most medals?",
            "Kenya",
            "The country that has the most medals is Kenya.",
        ),
        (OPTIONS, "B", "The car is blue."),
        (OPTIONS, "So the answer is (A).", "The car is red."),
        (
            "How many dogs are there?",
            "<think>I count them.</think><answer>3</answer>",
            "There are 3 dogs.",
        ),
        ("How many dogs are there?", "A pug runs.\n**Answer:** 1", "There is 1 dog."),
        ("Why did sales fall?", "Weather", 'The answer to "Why did sales fall?" is "Weather".'),
        ("Is it red or blue?", "No", 'The answer to "Is it red or blue?" is "No".'),
        ("图中有几只狗？", "三只", "图中有几只狗？ 三只"),
    ],
)
def test_a_bare_answer_is_joined_to_its_question(question, answer, statement):
    claim = split_claims(answer, question)[-1]
    assert (claim.statement, claim.unchecked) == (statement, None)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is on the table?", "The cat purrs."),
        ("What is the man doing?", "A man on a horse at the beach."),
        ("Is there a dog?", "Yes, there is a dog."),
        ("Describe the image.", "a red mug"),
        ("How is the weather in the park?", "It is raining."),
        ("What about the bridge?", "It is likely that the bridge fell."),
        (None, "3"),
        (None, "It is red."),
    ],
)
def test_nothing_is_added_where_nothing_is_needed_or_known(question, answer):
    assert split_claims(answer, question)[0].statement == answer


@pytest.mark.parametrize(
    ("question", "answer", "statement"),
    [
        ("What color is the car?", "It is red.", "The car is red."),
        ("What is the colour of the car?", "It's red.", "The car is red."),
        ("Is the car blue?", "No, it is red.", "No, the car is red."),
        ("What is on the table?", "It is a mug.", "A mug is on the table."),
        (None, "There is a mug on the table. It is red.", "The mug is red."),
        (None, "The image shows a fire hydrant. It is red.", "The fire hydrant is red."),
        (None, "A man holds a cup. It is red.", "The cup is red."),
        (None, "A man holds a cup. He is tall. His hat is red.", "The man's hat is red."),
        (
            None,
            "The Eiffel Tower stands in Paris. It opened in 1889.",
            "The Eiffel Tower opened in 1889.",
        ),
        (None, "Marie Curie won twice. She was Polish.", "Marie Curie was Polish."),
        (None, "桌上有一个杯子。它是红色的。", "桌上有一个杯子。 它是红色的。"),
    ],
)
def test_an_opening_pronoun_gets_its_referent(question, answer, statement):
    assert split_claims(answer, question)[-1].statement == statement


def test_without_a_referent_sentences_stay_apart():
    assert split_claims("It is red. It is blue.")[1].statement == "It is blue."


def test_a_false_detail_does_not_spread_to_the_next_sentence():
    claims = split_claims("There are three purple dogs on the moon. They are asleep.")
    assert claims[1].statement == "The dogs are asleep."
