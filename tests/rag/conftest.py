import pytest

from groundsight.models.ocr import Line, Ocr
from groundsight.rag.index import encoders
from tests.support import rag
from tests.support.scripted import write_records


@pytest.fixture(autouse=True)
def written_on(request, monkeypatch):
    """Unless a test asks for the real models, OCR reads this: colour → text."""
    texts = {}
    if not request.node.get_closest_marker("models"):
        rag.encoded.clear()
        monkeypatch.setattr(encoders, "open_embedder", rag.Words)
        monkeypatch.setattr(encoders, "DualEncoder", rag.Words)

        def lines(_, picture):
            text = texts.get(rag.colour_of(picture.open()))
            return [Line(text, (0, 0, 1, 1))] if text else []

        monkeypatch.setattr(Ocr, "lines", lines)
    return texts


@pytest.fixture
def index(cli):
    assert cli("rag", "index", rag.write_corpus(), "--index", "index").status == 0
    return "index"


@pytest.fixture
def search(cli):
    """The ids that `rag retrieve` finds in `index` for a question, or a record."""

    def run(question, *flags):
        record = question if isinstance(question, dict) else {"question": question}
        asked = write_records([record], "asked.jsonl")
        done = cli("rag", "retrieve", asked, "--index", "index", "--out", "found.jsonl", *flags)
        assert done.status == 0, done
        return rag.ids(rag.read("found.jsonl")[0])

    return run
