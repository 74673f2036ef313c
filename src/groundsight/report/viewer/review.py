"""The answers on which the judge could not decide, for a person to work through."""

from groundsight.report.viewer.index import Index
from groundsight.run.labelling.labels import Labels, claim_keys
from groundsight.run.storage.folder import Line


class ReviewQueue:
    """The likeliest to be wrong come first."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._rows = index.select("review", "", worst_first=True)

    def __len__(self) -> int:
        return len(self._rows)

    def line(self, position: int) -> Line:
        return self._index.lines(self._rows[position : position + 1])[0]

    def next_open(self, labels: Labels) -> int | None:
        def is_open(at: int) -> bool:
            return any(key not in labels.picked for key in doubted_keys(self.line(at)).values())

        return next(filter(is_open, range(len(self))), None)


def doubted_keys(line: Line) -> dict[int, str]:
    """Of the claims that the judge did not clearly support; of all, if it doubts only their sum."""
    keys, claims = claim_keys(line), line.result["claims"]
    doubted = [
        at for at in keys if claims[at]["close_call"] or claims[at]["verdict"] != "supported"
    ]
    return {at: keys[at] for at in doubted or keys}
