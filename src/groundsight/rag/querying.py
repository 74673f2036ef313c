"""`rag queries`: has a model write search queries from each question and its picture."""

from collections.abc import Callable
from functools import partial

from groundsight.cache import Cache
from groundsight.core.errors import Failure
from groundsight.core.estimate import Estimate
from groundsight.models import ChatModel, Ending, Reply, open_model
from groundsight.rag import records
from groundsight.rag.prompting import lines_of, queries_request, why_unusable
from groundsight.rag.records import Item, Questions, StepSummary
from groundsight.settings.rag import QueriesSettings


def write_queries(settings: QueriesSettings) -> StepSummary:
    questions, outcome = Questions(settings, "queries"), StepSummary(settings.out)
    short: list[str] = []
    with (
        records.resumable_cache(settings, settings.out) as cache,
        open_model(settings.model, settings, cache) as model,
        records.record_writer(settings.out) as write,
    ):
        work = partial(_ask, model, settings.n, short)
        records.run_step(questions, work, write, outcome, ["queries"])
        outcome.usage = model.usage()
        outcome.notices += model.notices()
    if short:
        outcome.notices.append(f"Questions that got fewer than {settings.n} queries: {len(short)}.")
    return outcome


def estimate_queries(settings: QueriesSettings) -> Estimate:
    sound = [item for item in Questions(settings, "queries") if not item.errors]
    with (
        Cache(settings.cache_folder) as cache,
        open_model(settings.model, settings, cache) as model,
    ):
        return model.estimate([queries_request(item.record, settings.n) for item in sound])


def _ask(
    model: ChatModel,
    count: int,
    short: list[str],
    items: list[Item],
    advance: Callable[[float], None],
) -> None:
    requests = [queries_request(item.record, count) for item in items]
    for at, reply in model.ask(requests, lambda _, reply: bool(_queries(reply))):
        if queries := _queries(reply)[:count]:
            items[at].fields["queries"] = queries
            short += [items[at].id] if len(queries) < count else []
        else:
            items[at].fail(why_unusable(reply) or "the reply holds no query")
        advance(1)


def _queries(reply: Reply | Failure) -> list[str]:
    if isinstance(reply, Failure) or why_unusable(reply) or reply.ending is Ending.REFUSED:
        return []
    return lines_of(reply)
