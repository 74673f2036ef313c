"""`rag answer`: has a model answer each question from its documents, with citations."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from groundsight.cache import Cache
from groundsight.core.check import Piece, piece_of
from groundsight.core.errors import Failure, RecordError
from groundsight.core.estimate import Estimate
from groundsight.core.record import Record
from groundsight.core.strict_json import Json
from groundsight.models import ChatModel, Ending, Reply, Request, open_model
from groundsight.rag import records
from groundsight.rag.prompting import answer_request, extraction_request, why_unusable
from groundsight.rag.records import Item, Questions, StepSummary
from groundsight.rag.supplying import Supplier
from groundsight.settings.rag import AnswerSettings
from groundsight.text.thinking import find_thinking, split_thinking

_WRITTEN = ("answer", "thinking", "generation", "label")
"""A person's `label` was about another answer."""


@dataclass
class _Task:
    item: Item
    shown: dict[int, Piece] | None
    """By the number that the model cites."""


def answer(settings: AnswerSettings) -> StepSummary:
    questions, outcome = Questions(settings, "answer"), StepSummary(settings.out)
    records.refuse_overwriting(settings.out, [settings.corpus])
    supplier = Supplier(questions, settings)
    with (
        records.resumable_cache(settings, settings.out) as cache,
        open_model(settings.model, settings, cache) as model,
        records.record_writer(settings.out) as write,
    ):
        writer = _Writer(model, supplier, settings)
        records.run_step(questions, writer.work, write, outcome, _WRITTEN)
        outcome.usage = model.usage()
        outcome.notices += model.notices()
    if writer.cut_off:
        outcome.notices.append(f"Answers cut off at --max-tokens, and kept: {writer.cut_off:,}.")
    return outcome


def estimate_answers(settings: AnswerSettings) -> Estimate:
    questions = Questions(settings, "answer")
    supplier = Supplier(questions, settings)
    with (
        Cache(settings.cache_folder) as cache,
        open_model(settings.model, settings, cache) as model,
    ):
        sound = [item for item in questions if not item.errors]
        return _Writer(model, supplier, settings).estimate(sound)


class _Writer:
    def __init__(self, model: ChatModel, supplier: Supplier, settings: AnswerSettings) -> None:
        self._model = model
        self._supplier = supplier
        self._settings = settings
        self._extracts = "extraction" in settings.method
        self.cut_off = 0

    def work(self, items: list[Item], advance: Callable[[float], None]) -> None:
        tasks = self._tasks(items)
        if self._extracts:
            self._extract(tasks)
            tasks = [task for task in tasks if not task.item.errors]
        advance(len(items) - len(tasks))
        requests = list(map(self._request, tasks))
        for at, reply in self._model.ask(requests, lambda _, reply: bool(_split(reply)[0])):
            self._keep(tasks[at].item, reply)
            advance(1)

    def estimate(self, items: list[Item]) -> Estimate:
        tasks = self._tasks(items)
        estimate = self._model.estimate(list(map(self._request, tasks)))
        if not self._extracts:
            return estimate
        pieces = [piece for task in tasks for piece in (task.shown or {}).values()]
        caveat = "The answers are counted as if written from the documents, and as not cached."
        extraction = self._model.estimate(list(map(extraction_request, pieces)))
        return estimate + replace(extraction, caveats=(*extraction.caveats, caveat))

    def _tasks(self, items: list[Item]) -> list[_Task]:
        tasks = []
        for item in items:
            if self._settings.documents == "none":
                item.fields.pop("evidence", None)
                tasks.append(_Task(item, None))
                continue
            try:
                item.fields["evidence"] = evidence = self._supplier.evidence(item)
                parsed = Record.parse({"evidence": evidence}, allow_urls=self._settings.allow_urls)
            except RecordError as error:
                item.fail(str(error))
                continue
            shown = {int(it.marker or 0): piece_of(it) for it in parsed.evidence}
            tasks.append(_Task(item, dict(sorted(shown.items()))))
        return tasks

    def _extract(self, tasks: list[_Task]) -> None:
        """The model is shown prose in place of each document; the evidence stays as it was."""
        places = [(t.item, t.shown, number) for t in tasks if t.shown for number in t.shown]
        requests = [extraction_request(shown[number]) for _, shown, number in places]
        for at, reply in self._model.ask(requests):
            item, shown, number = places[at]
            if isinstance(reply, Failure) or why_unusable(reply):
                item.fail(f"document {shown[number].id} was not extracted: {why_unusable(reply)}")
                continue
            shown[number] = Piece(shown[number].id, reply.text)
            own = next(it for it in item.fields["evidence"] if it["marker"] == str(number))
            own["extracted"] = reply.text

    def _request(self, task: _Task) -> Request:
        shown = None if task.shown is None else list(task.shown.values())
        return answer_request(task.item.record, shown, reasons="reasoning" in self._settings.method)

    def _keep(self, item: Item, reply: Reply | Failure) -> None:
        generation: Json = {
            "model": self._model.name,
            "method": self._settings.method,
            "documents": self._settings.documents,
        }
        item.fields["generation"] = generation
        if isinstance(reply, Failure):
            item.fail(reply.message)
            return
        text, thinking = _split(reply)
        if thinking:
            item.fields["thinking"] = thinking
        if not text or why_unusable(reply):
            item.fail(reply.problem or "the reply has reasoning and no answer")
            return
        item.fields["answer"] = text
        generation["ending"] = reply.ending
        self.cut_off += reply.ending is Ending.CUT_OFF


def _split(reply: Reply) -> tuple[str, str]:
    """The answer, which is only what follows the reasoning, and the reasoning."""
    end = max((end for _, end in find_thinking(reply.text)), default=0)
    parts = (reply.reasoning, *split_thinking(reply.text[:end]))
    return split_thinking(reply.text[end:])[0], "\n".join(filter(None, parts))
