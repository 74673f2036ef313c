"""Finds things of one kind by name, built in or installed, and loads each only when asked."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

from groundsight.core.errors import InputError, describe, shorten, unknown_name
from groundsight.plugins.installed import BUILT_IN, Offer, Package, installed
from groundsight.plugins.user_functions import source_digest

Thing = TypeVar("Thing")
Built = TypeVar("Built")


class Registry(Generic[Thing]):
    def __init__(self, kind: str, built_in: Mapping[str, str]) -> None:
        """`built_in` maps each name to `module:attribute`. `kind` selects the entry points."""
        self.kind = kind
        self._targets = dict(built_in)

    def built_in_names(self) -> list[str]:
        return list(self._targets)

    def built_in(self, name: str) -> Thing:
        """Our own, whatever is installed."""
        return self.open(Offer(name, self._targets[name]))

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self._targets, *(it.name for it in installed(self.kind))]))

    @contextmanager
    def temporarily(self, name: str, target: str) -> Iterator[None]:
        """Adds `module:attribute` under `name` for the length of a `with` block."""
        before, self._targets = self._targets, self._targets | {name: target}
        try:
            yield
        finally:
            self._targets = before

    def find(self, name: str) -> Offer:
        """The one offer of this name. Raises `InputError` if there are none or several."""
        offers = [Offer(name, self._targets[name])] if name in self._targets else []
        offers += [offer for offer in installed(self.kind) if offer.name == name]
        if not offers:
            raise InputError(unknown_name(self.kind, name, self.names()))
        if len(offers) > 1:
            sources = " and ".join(f"{offer.origin} ({offer.target})" for offer in offers)
            raise InputError(
                f"{self.kind} {name!r} is defined by both {sources}; uninstall or rename one"
            )
        return offers[0]

    def load(self, name: str) -> Thing:
        return self.open(self.find(name))

    def open(self, offer: Offer) -> Thing:
        """Whatever goes wrong in a plugin's code becomes an `InputError` that names the plugin."""
        if offer.origin == BUILT_IN:
            thing: Thing = resolve_name(str(offer.target))
            return thing
        with blaming(self.kind, offer):
            if offer.problem:
                raise InputError(offer.problem)
            return self._resolve(offer)

    def build(self, name: str, arguments: Sequence[Any], guard: Callable[[Any], Built]) -> Built:
        """Calls the builder of this name. What a plugin builds passes through `guard`."""
        offer = self.find(name)
        builder: Any = self.open(offer)
        if offer.origin == BUILT_IN:
            built: Built = builder(*arguments)
            return built
        with blaming(self.kind, offer):
            return guard(builder(*arguments))

    def versions(self, names: Iterable[str]) -> dict[str, dict[str, Any]]:
        """For a signature: the version and source of those among `names` that are plugins."""
        wanted = set(names)
        return {
            f"{self.kind} {offer.name}": version_of(offer.package, self.open(offer))
            for offer in installed(self.kind)
            if offer.name in wanted
        }

    def _resolve(self, offer: Offer) -> Thing:
        thing: Thing = resolve_name(str(offer.target))
        if not callable(thing):
            raise InputError(f"{offer.target} is neither a function nor a class")
        return thing


@contextmanager
def blaming(kind: str, offer: Offer) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        problem = shorten(describe(error), 400)
        raise InputError(
            f"{kind} {offer.name!r} from {offer.origin} cannot be loaded: {problem}"
        ) from error


def version_of(package: Package | None, function: Any) -> dict[str, Any]:
    """The source counts too, since an editable install changes without a new version."""
    named = {"package": package.name, "version": package.version} if package else {}
    return named | {"source": source_digest(function)}
