import pytest

from groundsight.text import is_refusal, split_claims


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("Hello!", "greeting"),
        ("Hi there, thanks for your question!", "greeting"),
        ("Sure, I'd be happy to help.", "greeting"),
        ("I hope this helps!", "greeting"),
        ("I can give you some general information.", "plan"),
        ("Hope this helps! 😊", "greeting"),
        ("Let me know if you need anything else.", "greeting"),
        ("Would you like to know more?", "question"),
        ("还有别的问题吗？", "question"),
        ("What a lovely photo!", "opinion"),
        ("I think the painting is beautiful.", "opinion"),
        ("In my opinion, it looks great.", "opinion"),
        ("I think this is a really nice picture.", "opinion"),
        ("I love the colours in this photo!", "opinion"),
        ("Let's count the dogs.", "plan"),
        ("To answer this, we need to look at the chart.", "plan"),
        ("If there were a dog, it would bark.", "supposition"),
        ("Sure! Here is what I found:", "lead-in"),
        ("\\[ x = \\frac{1}{2} \\]", "formula"),
    ],
)
def test_what_states_nothing_is_unchecked_with_the_reason(sentence, reason):
    claims = split_claims(sentence)
    assert claims[-1].unchecked == reason
    assert not is_refusal(claims)


@pytest.mark.parametrize(
    "answer",
    [
        "The photos don't show that.",
        "It appears to be missing; could you attach it?",
        "Not answerable",
        "Unanswerable.",
        "I don't know.",
        "I’m sorry, but I can’t help with that.",
        "I cannot determine the age of the bridge from the image.",
        "I don't see any image attached. Please upload it, and I'll be happy to help.",
        "I cannot see the image.",
        "I don't have personal opinions, but I can provide a list of five films.",
        "No image was provided.",
        "There is no image to describe.",
        "As an AI language model, I cannot view images.",
        "I'm unable to identify people in photos.",
        "The provided context does not contain information about the bridge.",
        "Based on the documents, it is not possible to determine the year.",
        "The passages do not mention who built it.",
        "The image does not show what is inside the box.",
        "There is not enough information to answer this question.",
        "The image is too blurry to tell.",
        "This cannot be determined from the picture.",
        "I can't answer that because the documents don't say.",
        "I apologize, but I couldn't find an answer to your question in the search results.",
        "The answer cannot be found in the given documents.",
        "I cannot answer this based on the provided images, as they do not show the bridge.",
        "I can't identify people in images, but I can describe the scene if you like.",
        "I can't tell the colour, the make, or the model.",
        "Please provide an image.",
        "I need more information to answer.",
        "There's nothing in the sources about this.",
        "I can't see that in the photos.",
        "抱歉，我无法从图片中确定。",
        "申し訳ありませんが、わかりません。",
        "죄송합니다. 알 수 없습니다.",
        "Das kann ich leider nicht beantworten.",
        "Je suis désolé, je ne peux pas répondre.",
        "Lo siento, no puedo responder a esa pregunta.",
        "Não é possível determinar.",
        "Извините, я не могу ответить.",
        "لا أعرف.",
    ],
)
def test_refusals_as_models_word_them(answer):
    assert is_refusal(split_claims(answer, "How old is the bridge?"))


@pytest.mark.parametrize(
    "answer",
    [
        "B",
        "No",
        "None",
        "3?",
        "The image does not show a dog.",
        "I don't see a dog.",
        "I can't see any people in the picture.",
        "There is no picture on the wall.",
        "The dog cannot be seen.",
        "The man cannot reach the shelf.",
        'The sign says "I don\'t know".',
        "The cause of the disease is unknown.",
        "I can count three dogs.",
        "The prognosis is good.",
        "There is nothing in the picture.",
        "Here is a photo of the red bridge:",
        "Let's look at the picture, where three dogs sit on a sofa.",
        "I think the car is red.",
        "In my opinion, the bridge is 90 m long.",
        "The beautiful bridge is 90 m long.",
        "Sure, the car is red.",
        "Thanks to the dam, the lake is full.",
        "I'm not sure, maybe a Toyota.",
        "I can't be certain, the car is a red Toyota.",
        "I cannot tell who the man is, though he wears a red hat.",
        "I cannot see the image. The car is a red Toyota.",
        "I can't identify the man, who is standing by a red Ferrari.",
        "Although the context does not say, the bridge is 90 m long.",
        "Did you know that the bridge is 90 m long?",
        "The car is red, isn't it?",
        "The car is red, would you like to know more?",
        "Let me tell you that the bridge is 90 m long.",
        "If you have a look, the bridge is 90 m long.",
        "我无法确定，但它是一辆红色的丰田。",
        "No puedo verlo, pero es un Toyota rojo.",
    ],
)
def test_a_fact_is_judged_however_it_is_wrapped(answer):
    claims = split_claims(answer)
    assert claims[-1].unchecked is None
    assert not is_refusal(claims)


def test_the_judge_is_asked_about_the_fact_and_not_the_refusal_before_it():
    answer = "I cannot see the image, but it is a red Toyota"
    [claim] = split_claims(answer, "What is parked outside?")
    assert (claim.text, claim.statement) == (answer, "A red Toyota is parked outside.")


def test_a_lead_in_with_a_figure_of_its_own_is_judged():
    lead_in, _ = split_claims("The top three hold 89.29% between them:\n- China: 40%")
    assert lead_in.unchecked is None


def test_an_empty_answer_is_no_refusal():
    assert not is_refusal(split_claims(""))
