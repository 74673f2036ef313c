"""Writes api.md from the docstrings: python docs/generate_api.py"""

import enum
import inspect
import re
from importlib import import_module
from pathlib import Path

PAGE = Path(__file__).with_name("api.md")
MODULES = ("groundsight", "groundsight.testing", "groundsight.sdk")
OPENING = """# Python API

This page is generated from the docstrings. [The tutorial](tutorial.md) is a better place to start,
and [Plugins](plugins.md) shows how the names in `groundsight.sdk` are used. `groundsight.compat`
holds the interfaces of the tools that groundsight replaces, and each of those has its own page."""


def page():
    parts = [OPENING]
    for name in MODULES:
        module = import_module(name)
        parts += [f"## `{name}`", inspect.getdoc(module)]
        for member in module.__all__:
            if not member.startswith("_"):
                parts += described(member, getattr(module, member))
    return "\n\n".join(filter(None, parts)) + "\n"


def described(name, value):
    if inspect.ismodule(value):  # `audit` is a package that can be called
        value = getattr(import_module("groundsight.api"), name)
    yield f"### `{name}`"
    if not inspect.isclass(value):
        yield code(name, value)
        yield inspect.getdoc(value)
        return
    ours = [it for it in value.__mro__ if it.__module__.startswith("groundsight")]
    if issubclass(value, enum.Enum):
        yield f"One of {', '.join(f'`{it.name}`' for it in value)}."
    elif fields := getattr(value, "model_fields", None):
        yield f"Its fields are {', '.join(f'`{it}`' for it in fields)}."
    elif any("__init__" in vars(it) for it in ours):
        yield code(name, value)
    if value.__doc__ and not value.__doc__.startswith(f"{name}("):
        yield inspect.cleandoc(value.__doc__)
    members = {key: it for owner in reversed(ours) for key, it in vars(owner).items()}
    yield "\n".join(filter(None, (member(*it) for it in members.items())))


def member(name, value):
    function = getattr(value, "__func__", value)
    getter = getattr(value, "fget", None) or getattr(value, "func", None)
    if name.startswith("_") or not inspect.isfunction(getter or function):
        return None
    text = " ".join((inspect.getdoc(getter or function) or "").split())
    return f"- `{name}{'' if getter else parameters(function)}`{': ' * bool(text)}{text}"


def code(name, value):
    return f"```text\n{name}{parameters(value)}\n```"


def parameters(value):
    signature = inspect.signature(value)
    bare = [it.replace(annotation=it.empty) for it in signature.parameters.values()]
    bare = [it for it in bare if it.name not in ("self", "cls")]
    text = str(signature.replace(parameters=bare, return_annotation=signature.empty))
    return re.sub(r"<([\w.]+)[^>]*>", lambda it: "…" if it[1] == "factory" else it[1], text)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
