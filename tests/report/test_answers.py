"""An answer's Markdown is laid out with each mark on the words that it belongs to."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundsight.report.answers import Piece, lay_out, spans_of


def laid_out(answer, start, end, fault=None):
    claim = {"start": start, "end": end}
    if fault:
        claim["spans"] = [{"start": fault[0], "end": fault[1]}]
    return lay_out(answer, spans_of(answer, [claim]))


def written(parts):
    """With the claim in ⟦⟧, and the words at fault in «»."""

    def piece(part):
        text = "".join(f"«{it.text}»" if "mark" in it.tags else it.text for it in part.words)
        return f"⟦{text}⟧" if part.span else text

    return "".join(piece(it) if isinstance(it, Piece) else str(it) for it in parts)


@pytest.mark.parametrize(
    ("marked", "shown"),
    [
        ("A ⟦**«red»** cup⟧.", "<p>A ⟦«red» cup⟧.</p>"),
        ("1. 1\n2. ⟦«2»⟧", "<ol><li>1</li><li>⟦«2»⟧</li></ol>"),
        ("7. ⟦Go⟧", '<ol start="7"><li>⟦Go⟧</li></ol>'),
        ("[cat](http://a/dog_(x)) ⟦«dog»⟧", "<p>cat ⟦«dog»⟧</p>"),
        ("[**cat**](dog)⟦dog⟧", "<p>cat⟦dog⟧</p>"),
        ("a &amp; \\* ⟦b «`c`»⟧", "<p>a & * ⟦b «c»⟧</p>"),
        ("a\r\nb\r\n\r\n## ⟦b⟧", '<p>a\nb</p><p class="heading">⟦b⟧</p>'),
        ("> ⟦a\n> «a»⟧", "<blockquote><p>⟦a\n«a»⟧</p></blockquote>"),
        ("```py\n⟦py⟧\n```", "<pre>⟦py⟧\n</pre>"),
        ("⟦2*3*4 is «25»⟧", "<p>⟦2*3*4 is «25»⟧</p>"),
        ("⟦Yes [1].⟧\n\n[1]: notes", "<p>⟦Yes [1].⟧</p><p>[1]: notes</p>"),
        ("⟦«3».⟧", "<p>⟦«3».⟧</p>"),
        (
            "|1|1|\n|-|-|\n|⟦1|«1»⟧|",
            "<table><thead><tr><th>1</th><th>1</th></tr></thead>"
            "<tbody><tr><td>⟦1⟧</td><td>⟦«1»⟧</td></tr></tbody></table>",
        ),
    ],
)
def test_marks_follow_their_words(marked, shown):
    def at(sign):
        return len(re.sub("[⟦⟧«»]", "", marked.partition(sign)[0]))

    fault = (at("«"), at("»")) if "«" in marked else None
    assert written(laid_out(re.sub("[⟦⟧«»]", "", marked), at("⟦"), at("⟧"), fault)) == shown


FRAGMENTS = [*"ab1 \n\r\t\0*_`|>#-[]()!<&\\~", "```", "\n\n", "1. ", "|-|-|\n", "](", "&lt;", "<b>"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=30).map("".join), st.data())
def test_any_answer_shows_its_claim_among_our_own_tags(answer, data):
    start = data.draw(st.integers(0, len(answer) - 1))
    parts = laid_out(answer, start, data.draw(st.integers(start + 1, len(answer))))
    claimed = [it for it in parts if isinstance(it, Piece) and it.span]
    assert claimed[0].is_first and claimed[-1].is_last
    ours = r'</?(p|ul|ol|li|blockquote|pre|hr|t[a-z]+)( class="heading"| start="\d+")?>'
    assert all(re.fullmatch(ours, it) for it in parts if not isinstance(it, Piece))
