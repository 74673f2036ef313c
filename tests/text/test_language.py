import pytest

from groundsight.text.language import is_english


@pytest.mark.parametrize(
    "claim",
    [
        "Ein Hund liegt am Strand.",
        "Die Bibliothek schließt samstags um sechs Uhr.",
        "Las ventas subieron un 5 % en 2019.",
        "Köpek sahilde yatıyor.",
        "iPhone 15 的价格是 799 美元。",
        "Да.",
    ],
)
def test_another_language_is_told(claim):
    assert not is_english(claim)


@pytest.mark.parametrize(
    "claim",
    [
        "Las Vegas, NV",
        "François Hollande met Pedro Sánchez in São Paulo.",
        "Dataset: FOLIO; Solver: Z3",
        "RM 12.99",
        'The sign reads "Betreten der Baustelle ist verboten".',
        "The bridge is called 青川大桥.",
        "-211.33",
        "",
    ],
)
def test_names_and_figures_are_not_another_language(claim):
    assert is_english(claim)
