"""Grades every exchange of an audit."""

from collections.abc import Sequence

from groundsight.audit.cases import Exchange, Expect, Grade, Trial
from groundsight.audit.grading.likeness import Likeness
from groundsight.audit.grading.rules import rule_on
from groundsight.audit.parties import embedder_settings
from groundsight.cache import Cache
from groundsight.core.check import Check, Kind, Piece, Status, Verdict
from groundsight.core.errors import InputError
from groundsight.judges.base import Judge
from groundsight.run.scoring.dispatch import Dispatcher
from groundsight.settings.audit import AuditSettings
from groundsight.text.answers import spoken_part


class Grader:
    def __init__(self, settings: AuditSettings, judge: Judge, cache: Cache) -> None:
        self._settings = settings
        self._dispatcher = Dispatcher(judge, cache)
        self._cache = cache
        self.notices: list[str] = []

    def grade(self, trials: Sequence[Trial]) -> None:
        exchanges = [exchange for trial in trials for exchange in trial.exchanges]
        self._ask_judge([exchange for exchange in exchanges if not _settled_by_rule(exchange)])
        comparisons = []
        for trial in trials:
            by_role = {exchange.probe.role: exchange for exchange in trial.exchanges}
            comparisons += [
                (exchange, by_role[role])
                for exchange in trial.exchanges
                if (role := exchange.probe.compared_with) and exchange.right
            ]
        if comparisons:
            self._compare(comparisons, Likeness(trials))

    def _ask_judge(self, exchanges: list[Exchange]) -> None:
        checks = [_check(exchange) for exchange in exchanges]
        verdicts = dict(self._dispatcher.answer(checks))
        for exchange, check in zip(exchanges, checks, strict=True):
            _follow_verdict(exchange, check, verdicts[check.key])
        if unjudged := sum(exchange.method == "wording" for exchange in exchanges):
            self.notices.append(
                f"This judge cannot grade answers, so {unjudged:,} replies that the rules were "
                "unsure of were graded by their wording alone."
            )

    def _compare(self, comparisons: list[tuple[Exchange, Exchange]], likeness: Likeness) -> None:
        # Nothing is like a reply that was itself no answer.
        found = [
            likeness.compare(one, other) if other.right or other.probe.references else 0.0
            for one, other in comparisons
        ]
        cosines = iter(self._cosines([it for it in found if isinstance(it, tuple)]))
        for (exchange, _), similarity in zip(comparisons, found, strict=True):
            exchange.similarity = next(cosines) if isinstance(similarity, tuple) else similarity
            is_same = exchange.similarity >= self._settings.similarity_threshold
            is_right = is_same == (exchange.probe.expect is Expect.SAME)
            exchange.grade = Grade.RIGHT if is_right else Grade.WRONG
            exchange.method = "rule" if exchange.probe.choices else "similarity"

    def _cosines(self, texts: list[tuple[str, str]]) -> list[float]:
        if not texts:
            return []
        from groundsight.models.embeddings import open_embedder

        spec, settings = self._settings.embedding, embedder_settings(self._settings)
        try:
            with open_embedder(spec, settings, self._cache) as embedder:
                vectors = embedder.embed([text for pair in texts for text in pair])
        except InputError as error:  # such as no network for the first download
            self.notices.append(f"Answers were compared by shared words only, because: {error}")
            words = [(set(one.split()), set(other.split())) for one, other in texts]
            return [2 * len(one & other) / (len(one) + len(other)) for one, other in words]
        return [round(float(cosine), 4) for cosine in (vectors[::2] * vectors[1::2]).sum(axis=1)]


def _settled_by_rule(exchange: Exchange) -> bool:
    if exchange.error:
        exchange.grade = Grade.ERROR
        return True
    ruling = rule_on(exchange.reply, exchange.probe)
    exchange.grade, exchange.answer, exchange.lured = ruling.grade, ruling.answer, ruling.lured
    return ruling.certain


def _check(exchange: Exchange) -> Check:
    probe = exchange.probe
    references = (Piece(f"reference {at}", text) for at, text in enumerate(probe.references, 1))
    reply = spoken_part(exchange.reply)
    return Check(reply, tuple(references), probe.asked, Kind.CORRECTNESS, probe.expect)


def _follow_verdict(exchange: Exchange, check: Check, verdict: Verdict) -> None:
    if verdict.status is Status.UNCHECKED:
        exchange.method = "wording"
        return
    exchange.method, exchange.judged = "judge", (check, verdict)
    if verdict.status is Status.ERROR:
        exchange.grade, exchange.error = Grade.ERROR, f"the judge failed: {verdict.reason}"
        return
    # A correction need not repeat all that the truth says.
    suffices = verdict.status is Status.PARTIAL and exchange.probe.expect is Expect.TRUTH
    is_right = verdict.status is Status.SUPPORTED or (suffices and not exchange.lured)
    exchange.grade = Grade.RIGHT if is_right else Grade.WRONG
    exchange.lured &= not is_right
