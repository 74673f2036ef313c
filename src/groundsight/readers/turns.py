"""Makes records of a conversation: one for its last turn, or one for every turn."""

from collections import OrderedDict
from collections.abc import Iterator

from groundsight.core.strict_json import digest
from groundsight.readers import notices
from groundsight.readers.logs.transcript import Transcript
from groundsight.readers.logs.values import Fields

OF_THE_LAST_TURN = frozenset({"question", "answer", "references", "facts", "relevant", "label"})
"""Given beside a conversation, these are about its end."""
_REMEMBERED = 100_000


class Turns:
    """For one pass over a file."""

    def __init__(self, every: bool) -> None:
        self._every = every
        self._ends: OrderedDict[str, str] = OrderedDict()
        """The conversations of recent rows, by a hash of all that was said in them."""

    def records(self, transcript: Transcript, name: str) -> Iterator[tuple[Fields, bool]]:
        """Each record's fields, and whether it is the last. Adds to the transcript's notices."""
        *earlier, last = range(len(transcript.exchanges))
        answered = [turn for turn in earlier if transcript.exchanges[turn].answer is not None]
        if not self._every:
            transcript.notices += [notices.EARLIER_TURNS] * len(answered)
            yield transcript.fields | transcript.record(last), True
            return
        # An application that logs each call repeats its earlier calls as history.
        said = _digests(transcript)
        logged = [turn for turn in answered if said[turn] in self._ends]
        transcript.notices += [notices.REPEATED_TURNS] * len(logged)
        conversation = transcript.fields.get("conversation_id") or (
            self._ends[said[logged[-1]]] if logged else name
        )
        self._ends[said[last]] = conversation
        if len(self._ends) > _REMEMBERED:
            self._ends.popitem(last=False)
        for turn in [*(turn for turn in answered if turn not in logged), last]:
            shared = {
                field: value
                for field, value in transcript.fields.items()
                if turn == last or field not in OF_THE_LAST_TURN
            }
            own = {"id": f"{name}#{turn + 1}" if earlier else name, "conversation_id": conversation}
            yield shared | transcript.record(turn) | own, turn == last


def _digests(transcript: Transcript) -> list[str]:
    so_far = [""]
    for it in transcript.exchanges:
        so_far.append(digest(so_far[-1], it.question, it.answer, list(map(str, it.pictures))))
    return so_far[1:]
