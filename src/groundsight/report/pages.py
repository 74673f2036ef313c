"""Fills the templates that the report, the viewer and the leaderboard share."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from groundsight.core.errors import shorten
from groundsight.core.printable import printable
from groundsight.report import cards, checks, trust, wording
from groundsight.report.findings import Findings
from groundsight.report.presenters import audit, presenter_of
from groundsight.run.storage.folder import span_of

_DICT_METHODS = frozenset(dir(dict))


class _Templates(Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """Results are dicts, where Jinja would raise and catch an error at every look-up."""
        if type(obj) is dict and attribute in obj and attribute not in _DICT_METHODS:
            return obj[attribute]
        return super().getattr(obj, attribute)


def render(template: str, **values: Any) -> str:
    return environment().get_template(template).render(**values)


def render_card(card: cards.Card, findings: Findings, **values: Any) -> Markup:
    return Markup(render(findings.view.card_template, card=card, findings=findings, **values))


@cache
def environment() -> Environment:
    templates = _Templates(
        loader=PackageLoader("groundsight.report"),
        autoescape=True,
        finalize=_inert,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # its constant folding costs more at each start than it saves
    )
    templates.globals.update(
        wording=wording,
        audits=audit,
        span_of=span_of,
        checks=checks,
        trust=trust,
        presenter_of=presenter_of,
        asset=asset,
        content_policy=content_policy,
    )
    templates.filters.update(
        number=wording.number,
        words=wording.in_words,
        reason=wording.reason,
        label=lambda verdict: "nothing to check" if verdict == "unchecked" else verdict,
        count="{:,}".format,
        share=wording.share,
        percent=lambda value: f"{100 * min(max(value, 0), 1):.2f}%",
        shorten=lambda text, limit=80: shorten(str(text), limit),
        clip=_clip,
    )
    templates.tests["criterion"] = checks.is_criterion
    return templates


@cache
def asset(name: str) -> Markup:
    return Markup((files("groundsight.report") / "static" / name).read_text("utf-8"))


def content_policy(*scripts: str) -> str:
    """Lets only our own scripts run, and nothing load from elsewhere, even if escaping failed."""
    hashes = (base64.b64encode(hashlib.sha256(asset(name).encode()).digest()) for name in scripts)
    allowed = " ".join(f"'sha256-{value.decode()}'" for value in hashes) or "'none'"
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
        "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'"
    )


def _inert(value: Any) -> Any:
    if type(value) is str:
        return printable(value.replace("\r", "")) if not value.isprintable() else value
    return "" if value is None else value


def _clip(text: str, limit: int | None) -> str:
    if limit is None or len(text) <= limit:
        return text
    return f"{text[:limit]}… [{len(text) - limit:,} more characters]"
