"""The viewer's pages."""

from functools import partial
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request, send_file, url_for
from werkzeug.exceptions import HTTPException

from groundsight.core.errors import InputError
from groundsight.report.cards import Card
from groundsight.report.pages import render, render_card
from groundsight.report.thumbnails import preview_path
from groundsight.report.viewer import guard, leaderboard
from groundsight.report.viewer.changes import Changes, contrast_of
from groundsight.report.viewer.index import Index, Memory
from groundsight.report.viewer.labelling import Labelling
from groundsight.report.viewer.library import Library, Listed
from groundsight.report.viewer.paging import Page, link
from groundsight.report.viewer.review import ReviewQueue, doubted_keys
from groundsight.report.viewer.trends import trends
from groundsight.run.comparing.comparison import summarise
from groundsight.run.labelling.correction import FEWEST_LABELS
from groundsight.run.labelling.draw import Draw
from groundsight.run.labelling.labels import VERDICTS, Labels, claim_keys
from groundsight.run.storage.folder import Line

RECORDS_A_PAGE = 25
_PAIRS_A_PAGE = 50
_NO_LIMITS = {"text": None, "items": None}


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
        app.add_url_rule("/runs/<key>/review", view_func=self.review)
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

    def compare(self) -> str | tuple[str, int]:
        runs, _ = self.library.scan()
        keys = [request.args.get(side) for side in ("before", "after")]
        if not all(keys):
            return _page("compare", runs=runs, sides=runs[1::-1])
        sides = [self._find(key or "") for key in keys]
        try:
            contrast = self._memory.of(contrast_of, *(side.run for side in sides))
        except InputError as error:
            return _page("compare", runs=runs, sides=sides, problem=str(error)), 400
        changes, move = Changes(contrast, request.args.get("metric")), request.args.get("show", "")
        page = Page.of(changes.rows(move), _PAIRS_A_PAGE) if changes.metric else None
        return _page(
            "compare",
            runs=runs,
            sides=sides,
            comparison=summarise([contrast]).summary,
            changes=changes,
            move=move,
            page=page,
            pairs=page and changes.pairs(page.rows),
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
            fewest=min(FEWEST_LABELS, len(draw) - len(sample.blank)),
            at=at,
            card=line and Card(line, listed.run.summary),
            keys=line and claim_keys(line),
            labels=labels,
            **_card_values(listed),
        )

    def review(self, key: str) -> str:
        listed = self._find(key)
        queue, labels = ReviewQueue(self._memory.of(Index, listed.run)), Labels(listed.run.path)
        next_open = queue.next_open(labels)
        at = request.args.get("at", next_open, type=int)
        line = queue.line(at) if at is not None and 0 <= at < len(queue) else None
        return _page(
            "review",
            listed=listed,
            summary=listed.run.summary,
            size=len(queue),
            next_open=next_open,
            at=at,
            card=line and Card(line, listed.run.summary),
            keys=line and doubted_keys(line),
            labels=labels,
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
            Card(line, listed.run.summary),
            findings,
            marks=findings.standing(line).marks,
            prefix=listed.key,
            keys=claim_keys(line) if labels else {},
            labels=labels,
            **_card_values(listed),
        )


def _card_values(listed: Listed) -> dict[str, Any]:
    return {
        "limits": _NO_LIMITS,
        "choices": VERDICTS,
        "address": lambda digest: url_for("picture", key=listed.key, digest=digest),
    }


def _page(name: str, **values: Any) -> str:
    return render(f"viewer/{name}.html", url=url_for, varied=link, here=request.endpoint, **values)


def _problem(error: HTTPException | InputError) -> tuple[Any, int]:
    status, message = 400, str(error)
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description or error.name
    if request.method == "POST" or status == 403:
        return {"error": message}, status
    return _page("problem", message=message), status
