"""The viewer's pages."""

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from flask import Flask, Response, abort, request, send_file, url_for
from werkzeug.exceptions import HTTPException

from groundsight.core.errors import InputError
from groundsight.report.cards import card_of
from groundsight.report.pages import render, render_card
from groundsight.report.thumbnails import preview_path
from groundsight.report.viewer import guard, leaderboard
from groundsight.report.viewer.index import Index, Memory
from groundsight.report.viewer.labelling import Labelling
from groundsight.report.viewer.library import Library, Listed
from groundsight.report.viewer.trends import trends
from groundsight.run.comparing.comparison import check_comparable, summarise
from groundsight.run.comparing.contrast import Contrast
from groundsight.run.comparing.pairing import Table
from groundsight.run.labelling.correction import FEWEST_LABELS
from groundsight.run.labelling.draw import Draw
from groundsight.run.labelling.labels import VERDICTS, Labels, claim_keys
from groundsight.run.storage.folder import Line, Run
from groundsight.stats.intervals import Indices

RECORDS_A_PAGE = 25
_PAIRS_A_PAGE = 10
_NO_LIMITS = {"text": None, "items": None}


@dataclass(frozen=True)
class Page:
    number: int
    last: int
    rows: Indices

    @classmethod
    def of(cls, rows: Indices, size: int) -> "Page":
        last = max(math.ceil(len(rows) / size), 1)
        number = min(max(request.args.get("page", 1, type=int), 1), last)
        return cls(number, last, rows[(number - 1) * size : number * size])

    def link(self, number: int) -> str:
        return f"?{urlencode({**request.args.to_dict(), 'page': number})}"


class Viewer:
    def __init__(self, root: Path) -> None:
        self.library = Library(root)
        self._memory = Memory()
        self.labelling = Labelling(self._memory)
        self.app = app = Flask(__name__, static_folder=None)
        app.config["MAX_CONTENT_LENGTH"] = 10_000
        app.before_request(guard.refuse_strangers)
        app.after_request(guard.add_protections)
        app.register_error_handler(HTTPException, _problem)
        app.register_error_handler(InputError, _problem)
        app.add_url_rule("/", view_func=self.runs)
        app.add_url_rule("/leaderboard", view_func=self.leaderboard)
        app.add_url_rule("/trends", view_func=self.trends)
        app.add_url_rule("/compare", view_func=self.compare)
        app.add_url_rule("/runs/<key>", view_func=self.overview)
        app.add_url_rule("/runs/<key>/records", view_func=self.records)
        app.add_url_rule("/runs/<key>/label", view_func=self.label)
        app.add_url_rule("/runs/<key>/labels", view_func=self.save_label, methods=["POST"])
        app.add_url_rule("/runs/<key>/pictures/<digest>.jpg", view_func=self.picture)

    def runs(self) -> str:
        runs, problems = self.library.scan()
        return _page("runs", runs=runs, problems=problems, root=self.library.root)

    def leaderboard(self) -> str:
        runs, _ = self.library.scan()
        names = leaderboard.metric_names(runs)
        metric = request.args.get("metric") or next(iter(names), "")
        return _page(
            "leaderboard",
            metric=metric,
            metric_links={name: url_for("leaderboard", metric=name) for name in names},
            boards=leaderboard.boards(runs, metric),
            run_link=lambda key: url_for("overview", key=key),
        )

    def trends(self) -> str:
        runs, _ = self.library.scan()
        sources = list(dict.fromkeys(listed.run.summary["source"] for listed in runs))
        source = request.args.get("source")
        chosen = [listed for listed in runs if source in (None, "", listed.run.summary["source"])]
        return _page("trends", trends=trends(chosen), sources=sources, source=source)

    def compare(self) -> str:
        runs, _ = self.library.scan()
        keys = [request.args.get(side) for side in ("before", "after")]
        if not all(keys):
            return _page("compare", runs=runs, sides=runs[1::-1])
        sides = [self._find(key or "") for key in keys]
        contrast = self._memory.of(_contrast, *(side.run for side in sides))
        page = Page.of(contrast.by_change(), _PAIRS_A_PAGE)
        return _page(
            "compare",
            runs=runs,
            sides=sides,
            comparison=summarise([contrast]).summary,
            page=page,
            pairs=contrast.lines(page.rows),
            cards=[partial(self._card, side, labels=None) for side in sides],
        )

    def overview(self, key: str) -> str:
        listed = self._find(key)
        findings = self._memory.of(Index, listed.run).findings
        return _page("run", listed=listed, summary=listed.run.summary, findings=findings)

    def records(self, key: str) -> str:
        listed = self._find(key)
        index = self._memory.of(Index, listed.run)
        asked = {name: request.args.get(name, "") for name in ("show", "search", "order")}
        rows = index.select(asked["show"], asked["search"], asked["order"] != "input")
        page, labels = Page.of(rows, RECORDS_A_PAGE), Labels(listed.run.path)
        return _page(
            "records",
            listed=listed,
            summary=listed.run.summary,
            findings=index.findings,
            asked=asked,
            found=len(rows),
            page=page,
            cards=[self._card(listed, line, labels) for line in index.lines(page.rows)],
        )

    def label(self, key: str) -> str:
        listed = self._find(key)
        draw, labels = self._memory.of(Draw, listed.run), Labels(listed.run.path)
        sample = draw.sample(labels)
        at = request.args.get("at", sample.next_open, type=int)
        line = draw.line(at) if at is not None and 0 <= at < len(draw) else None
        return _page(
            "label",
            listed=listed,
            summary=listed.run.summary,
            sample=sample,
            size=len(draw),
            fewest=min(FEWEST_LABELS, len(draw)),
            at=at,
            card=line and card_of(line),
            keys=line and claim_keys(line),
            given=line and {n: it for n, it in labels.of(line).items() if it.drawn},
            **_card_values(listed),
        )

    def save_label(self, key: str) -> dict[str, Any]:
        self.labelling.save(self._find(key).run, request.get_json())
        return {"saved": True}

    def picture(self, key: str, digest: str) -> Response:
        path = preview_path(self._find(key).run.path, digest) or abort(404, "No such picture.")
        return send_file(path, "image/jpeg", max_age=3600)

    def _find(self, key: str) -> Listed:
        return self.library.find(key) or abort(404, "No such run.")

    def _card(self, listed: Listed, line: Line, labels: Labels | None) -> str:
        findings = self._memory.of(Index, listed.run).findings
        return render_card(
            card_of(line),
            findings,
            marks=findings.standing(line).marks,
            prefix=listed.key,
            keys=claim_keys(line) if labels else {},
            given=labels.of(line) if labels else {},
            **_card_values(listed),
        )


def _card_values(listed: Listed) -> dict[str, Any]:
    return {
        "limits": _NO_LIMITS,
        "choices": VERDICTS,
        "address": lambda digest: url_for("picture", key=listed.key, digest=digest),
    }


def _contrast(before: Run, after: Run) -> Contrast:
    check_comparable(before, after.summary["kind"], list(after.summary["metrics"]), None)
    return Contrast(Table(before), Table(after))


def _page(name: str, **values: Any) -> str:
    return render(f"viewer/{name}.html", url=url_for, here=request.endpoint, **values)


def _problem(error: HTTPException | InputError) -> tuple[Any, int]:
    status, message = 400, str(error)
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description or error.name
    if request.method == "POST" or status == 403:
        return {"error": message}, status
    return _page("problem", message=message), status
