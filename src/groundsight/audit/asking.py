"""Puts cases to the audited model, a window at a time, while the next window is being drawn."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from groundsight.audit.cases import Case, Exchange, Probe, Shown, Trial
from groundsight.audit.scenario import Scenario, as_probes, failing_its_case
from groundsight.core.errors import Failure, RecordError
from groundsight.core.estimate import Estimate
from groundsight.models import ChatModel, Ending, Reply, Request
from groundsight.run.storage.previews import save_preview

_FIRST_WINDOW, _LARGEST_WINDOW = 96, 384
"""In probes. The model waits for the first to be drawn, and for the last reply of each."""
_PIXELS_A_WINDOW = 80_000_000
_SHORT, _LONG = 20, 150
"""The likely tokens of a reply."""
log = logging.getLogger(__name__)


class Asker:
    def __init__(self, model: ChatModel, scenarios: Mapping[str, Scenario]) -> None:
        self._model = model
        self._scenarios = scenarios
        # The cache keeps no empty or failed reply, and those must not be asked twice either.
        self._replies: dict[str, Reply | Failure] = {}

    def trials(
        self, cases: Iterable[Case], folder: Path, advance: Callable[[float], None]
    ) -> Iterator[list[Trial]]:
        """Yields each window's trials, whose pictures are by then previews in `folder`."""
        windows = _windows(_previewed(case, folder) for case in cases)
        with ThreadPoolExecutor(1, "groundsight-draw") as drawer:
            coming = drawer.submit(lambda: next(windows, None))
            while window := coming.result():
                coming = drawer.submit(lambda: next(windows, None))
                yield self._ask_window(window, advance)

    def estimate(self, cases: Iterable[Case]) -> tuple[Estimate, int]:
        """What the cases would spend at most, and how many of those calls are follow-ups."""
        total, follow_ups = Estimate(), 0
        seen: set[str] = set()
        for case in cases:
            try:
                requests = {(it := self._request(probe)).key: it for probe in case.probes}
            except RecordError:
                continue
            total += self._model.estimate([it for key, it in requests.items() if key not in seen])
            seen.update(requests)
            if most := case.probes and self._scenarios[case.scenario].most_follow_ups:
                like = replace(self._request(case.probes[0]), system=case.id)
                total += self._model.estimate([replace(like, sample=n) for n in range(most)])
                follow_ups += most
        return total, follow_ups

    def _ask_window(self, cases: list[Case], advance: Callable[[float], None]) -> list[Trial]:
        trials = [Trial(case, list(map(_exchange, case.probes))) for case in cases]
        asked = [exchange for trial in trials for exchange in trial.exchanges]
        self._ask(asked, lambda: advance(len(cases) / len(asked)))
        later = []
        for trial in trials:
            if not trial.errors:
                later += self._follow_up(trial)
        self._ask(later, lambda: None)
        for exchange in (*asked, *later):
            exchange.probe = replace(exchange.probe, pictures=())
        return [Trial(replace(trial.case, probes=()), trial.exchanges) for trial in trials]

    def _follow_up(self, trial: Trial) -> list[Exchange]:
        name, added = trial.case.scenario, []
        try:
            with failing_its_case(name):
                more = self._scenarios[name].follow_up(trial.exchanges)
                added = list(map(_exchange, as_probes(more, trial.case.probes)))
        except RecordError as error:
            trial.case = replace(trial.case, error=str(error))
        trial.exchanges += added
        return added

    def _ask(self, exchanges: Sequence[Exchange], tick: Callable[[], None]) -> None:
        requests = [self._request(exchange.probe) for exchange in exchanges]
        keys = [request.key for request in requests]
        new = [at for at, key in enumerate(keys) if key not in self._replies]
        for _ in range(len(keys) - len(new)):
            tick()
        for at, reply in self._model.ask([requests[at] for at in new]):
            self._replies[keys[new[at]]] = reply
            tick()
        for exchange, key, request in zip(exchanges, keys, requests, strict=True):
            _take(exchange, self._replies[key], request)
            log.debug("%r: %r", exchange.probe.prompt, exchange.error or exchange.reply)

    def _request(self, probe: Probe) -> Request:
        # A hosted model may think at length before a short answer. In process, tokens are time.
        in_process = self._model.name.startswith("hf:")
        return Request(
            [*probe.pictures, probe.prompt],
            sample=probe.sample,
            max_tokens=(160 if probe.long else 48) if in_process else 2048,
            expected_tokens=_LONG if probe.long else _SHORT,
        )


def _take(exchange: Exchange, reply: Reply | Failure, request: Request) -> None:
    if isinstance(reply, Failure):
        exchange.error = reply.message
        return
    exchange.reply = reply.text or ("I cannot answer." if reply.ending is Ending.REFUSED else "")
    exchange.cut_off = reply.ending is Ending.CUT_OFF
    # Saying nothing is the model's failure, unless the server or our token limit caused it.
    ran_out = reply.reasoning or reply.output_tokens >= (request.max_tokens or 0)
    if reply.prompt_cut or (reply.ending is Ending.EMPTY and (ran_out or reply.no_content)):
        exchange.error = reply.problem


def _exchange(probe: Probe) -> Exchange:
    return Exchange(probe, tuple(Shown(it.digest, it.size, it.name) for it in probe.pictures))


def _previewed(case: Case, folder: Path) -> Case:
    try:
        for probe in case.probes:
            for picture in probe.pictures:
                save_preview(picture, folder)
    except RecordError as error:
        return replace(case, probes=(), error=str(error))
    return case


def _windows(cases: Iterable[Case]) -> Iterator[list[Case]]:
    window: list[Case] = []
    room, probes, pixels = _FIRST_WINDOW, 0, 0
    for case in cases:
        window.append(case)
        probes += len(case.probes)
        pixels += sum(it.size[0] * it.size[1] for probe in case.probes for it in probe.pictures)
        if probes >= room or pixels >= _PIXELS_A_WINDOW:
            yield window
            window, room, probes, pixels = [], min(2 * room, _LARGEST_WINDOW), 0, 0
    if window:
        yield window
