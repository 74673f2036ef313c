"""A chat model of any provider, behind the cache and the call layer."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Self

from groundsight.cache import Cache
from groundsight.core.errors import Failure, RecordError
from groundsight.core.estimate import Estimate
from groundsight.core.strict_json import digest, valid_unicode
from groundsight.models.backends import Backend, open_backend
from groundsight.models.backends.function import Function, ModelFunction
from groundsight.models.calling.budget import budget_for
from groundsight.models.calling.caller import Call, Caller
from groundsight.models.calling.meter import Meter
from groundsight.models.calling.prices import Prices
from groundsight.models.messages import WINDOW_FULL, Ending, Reply, Request
from groundsight.models.options import Negotiator, chosen_options
from groundsight.models.pictures import fitted_size
from groundsight.models.stored_replies import is_sound, restore, storable
from groundsight.models.tokens import Tokens, text_tokens, was_cut
from groundsight.settings.calls import CallSettings
from groundsight.text.thinking import split_thinking

Usable = Callable[[int, Reply], bool]
"""Given a request's position and its reply, says whether the reply is worth keeping."""


def open_model(spec: str | ModelFunction, settings: CallSettings, cache: Cache) -> "ChatModel":
    """`spec` is `PROVIDER:MODEL`, or a function `(images, prompt) -> str`."""
    if isinstance(spec, str):
        return ChatModel(spec, open_backend(spec, settings), settings, cache)
    name = f"python:{getattr(spec, '__qualname__', type(spec).__name__)}"
    return ChatModel(name, Function(spec, settings), settings, cache)


class ChatModel:
    def __init__(self, name: str, backend: Backend, settings: CallSettings, cache: Cache) -> None:
        self.name = name
        self.threads = max(backend.threads, 1)
        self._backend = backend
        self._settings = settings
        self._cache = cache
        prices = Prices(backend.listing, settings.input_price, settings.output_price)
        self._meter = Meter(name, prices, budget_for(settings.max_cost))
        self._caller = Caller(name, settings, self._meter, backend.threads)
        self._negotiator = Negotiator(backend)
        self._notices: dict[str, None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._caller.halt()
        self._backend.close()

    def signature(self) -> dict[str, Any]:
        """All that decides a reply besides the request, as JSON and with no secret."""
        return {**self._identity, **chosen_options(self._settings)}

    def ask(
        self, requests: Sequence[Request], usable: Usable | None = None
    ) -> Iterator[tuple[int, Reply | Failure]]:
        """Yields each request's position with its reply: cached ones, then the rest as they come.

        Empty replies, those to a truncated prompt and those not `usable` are yielded but not
        cached. `RunStopped` is raised only after the replies in flight have been yielded.
        """
        positions, unreadable = self._positions_by_key(requests)
        yield from unreadable.items()
        for key, stored in self._stored(positions).items():
            reply = restore(stored)
            if usable is None or usable(positions[key][0], reply):
                self._meter.count(cached=1)
                self._note(reply)
                yield from ((position, reply) for position in positions.pop(key))
        if not positions:
            return
        self._backend.prepare()
        positions = _same_pictures_adjacent(positions, requests)
        marks = {key: digest("failed", key) for key in positions}
        calls, failed = [], self._cache.get_many(marks.values())
        for key, (first, *_) in positions.items():
            keep = partial(usable, first) if usable else lambda _: True
            attempt = partial(self._attempt, key, requests[first], keep)
            mark = partial(self._cache.put, marks[key], True)
            calls.append(Call(attempt, self._expected(requests[first]), marks[key] in failed, mark))
        askers = list(positions.values())
        for index, result in self._caller.run(calls):
            yield from ((position, result) for position in askers[index])

    def estimate(self, requests: Sequence[Request]) -> Estimate:
        """What `ask` would spend. The calls are exact, if none is retried; tokens are rough."""
        positions, _ = self._positions_by_key(requests)
        cached = self._stored(positions)
        unasked = [requests[same[0]] for key, same in positions.items() if key not in cached]
        return self._meter.estimate([self._expected(request) for request in unasked])

    def usage(self) -> dict[str, Any]:
        """`calls`, `cached`, `retries`, `failed`, `input_tokens`, `output_tokens` and `cost`."""
        return self._meter.usage()

    def notices(self) -> list[str]:
        return sorted(self._notices)

    @cached_property
    def _identity(self) -> dict[str, Any]:
        return {"name": self.name, **self._backend.identity()}

    def _stored(self, keys: Iterable[str]) -> dict[str, Any]:
        return self._cache.get_many(keys, lambda _, stored: is_sound(self._identity, stored))

    def _positions_by_key(
        self, requests: Sequence[Request]
    ) -> tuple[dict[str, list[int]], dict[int, Failure]]:
        positions, unreadable = defaultdict(list), {}
        for position, request in enumerate(requests):
            try:
                options = chosen_options(self._settings, request)
                positions[digest("reply", self._identity, options, request.key)].append(position)
            except RecordError as error:
                unreadable[position] = Failure(str(error))
        return positions, unreadable

    def _expected(self, request: Request) -> Tokens:
        sizes = [fitted_size(each.size, self._settings.picture_size) for each in request.pictures]
        text = request.text + (json.dumps(request.schema) if request.schema else "")
        longest = self._settings.max_tokens or request.max_tokens or request.expected_tokens
        return Tokens(
            text_tokens(text) + sum(map(self._backend.picture_tokens, sizes)),
            min(request.expected_tokens, longest),
        )

    def _attempt(
        self, key: str, request: Request, keep: Callable[[Reply], bool]
    ) -> tuple[Reply, Tokens]:
        reply = _tidy(self._negotiator.send(request, chosen_options(self._settings, request)))
        if was_cut(request.text, reply.input_tokens):
            reply = replace(reply, prompt_cut=True)
        used = Tokens(reply.input_tokens, reply.output_tokens)
        if not any(used):
            used = Tokens(self._expected(request).input, text_tokens(reply.reasoning + reply.text))
            if self._backend.listing:
                self._notices[f"{self.name} reported no token counts; they are estimated."] = None
        if reply.ending is not Ending.EMPTY and not reply.prompt_cut and keep(reply):
            self._cache.put(key, storable(reply))
        self._note(reply)
        return reply, used

    def _note(self, reply: Reply) -> None:
        for name in reply.dropped:
            self._notices[f"{self.name} rejected the parameter {name}, so it was dropped."] = None
        if reply.window_full:
            self._notices[WINDOW_FULL] = None
        if reply.prompt_cut:
            notice = f"{self.name} probably truncated some prompts; enlarge its context window."
            self._notices[notice] = None


def _same_pictures_adjacent(
    positions: dict[str, list[int]], requests: Sequence[Request]
) -> dict[str, list[int]]:
    """Back ends keep the latest pictures' encodings, and servers the latest prompts' openings."""
    groups = defaultdict(list)
    for key, (first, *_) in positions.items():
        groups[tuple(picture.digest for picture in requests[first].pictures)].append(key)
    return {key: positions[key] for group in groups.values() for key in group}


def _tidy(reply: Reply) -> Reply:
    """Moves inline thinking out of the text, and marks a reply that has no text left."""
    text, thinking = split_thinking(valid_unicode(reply.text), leading_only=True)
    reasoning = valid_unicode(reply.reasoning) + thinking
    is_empty = not text.strip() and reply.ending is not Ending.REFUSED
    ending = Ending.EMPTY if is_empty else reply.ending
    return replace(reply, text=text.strip(), reasoning=reasoning.strip(), ending=ending)
