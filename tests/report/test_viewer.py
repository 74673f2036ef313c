import json
import re
import signal
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

import groundsight
from groundsight.report.viewer.app import Viewer
from groundsight.report.viewer.library import key_of
from tests.support.reported import answers, hostile_run, run_of, staged_demo
from tests.support.scripted import square

pytestmark = pytest.mark.usefixtures("word_judge")


def open_viewer():
    viewer = Viewer(Path("runs"))
    links = {listed.name: f"/runs/{listed.key}" for listed in viewer.library.scan()[0]}
    return viewer.app.test_client(), links


def ids_in(response):
    return re.findall(r"<h3[^>]*><bdi>(.*?)</bdi>", response.text)


def test_every_record_is_on_some_page_and_can_be_searched():
    run_of(answers([n != 41 for n in range(60)]), "runs/a")
    client, links = open_viewer()
    records = f"{links['a']}/records"
    paged = [name for page in (1, 2, 3) for name in ids_in(client.get(f"{records}?page={page}"))]
    assert (paged[0], len(set(paged))) == ("r41", 60)
    assert ids_in(client.get(f"{records}?order=input&page=x"))[0] == "r0"
    assert ids_in(client.get(f"{records}?search=WOLVES+seven")) == ["r41"]
    assert ids_in(client.get(f"{records}?search=verdict")) == []
    assert ids_in(client.get(f"{records}?show=unsupported")) == ["r41"]
    run_of(answers([False]), "runs/a")
    assert ids_in(client.get(records)) == ["r0"]


def test_every_view_keeps_users_text_as_text():
    hostile_run("runs/<i onclick=x>"), hostile_run("runs/b")
    client, links = open_viewer()
    keys = [link.rpartition("/")[2] for link in links.values()]
    pages = ["/", "/leaderboard?metric=<img src=x>", "/leaderboard", "/trends", "/compare"]
    pages += ["/compare?before={}&after={}".format(*keys)]
    for link in links.values():
        pages += [link, f'{link}/records?search="><img src=x>', f"{link}/records"]
        pages += [f"{link}/review", *(f"{link}/label?at={at}" for at in (0, 1, 2, -1))]
    for page in pages:
        response = client.get(page)
        assert response.status_code == 200, page
        assert not re.search("<img src=x|<script>window|<i onclick|<b onclick", response.text), page


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"Host": "other.invalid"}, 403),
        ({"Host": "localhost.other.invalid"}, 403),
        ({"Host": "other.invalid@localhost"}, 403),
        ({"Origin": "http://other.invalid"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"}, 403),
    ],
)
def test_other_hosts_and_origins_are_refused(headers, status):
    Path("runs").mkdir()
    assert open_viewer()[0].get("/", headers=headers).status_code == status


def test_it_serves_a_runs_pictures_and_no_other_file():
    run = run_of([{"image": square("red"), "answer": "It is red."}], "runs/a")
    run_of(answers([True]), "outside")
    Path("runs/link").symlink_to(Path("outside").absolute())
    (run.path / "pictures" / f"{'0' * 32}.jpg").symlink_to(Path("red.png").absolute())
    client, links = open_viewer()
    assert list(links) == ["a"]
    digest = run.results[0]["pictures"][0]["digest"]
    with client.get(f"{links['a']}/pictures/{digest}.jpg") as picture:
        assert picture.mimetype == "image/jpeg"
    for path in (f"pictures/{'0' * 32}.jpg", "pictures/..%2F..%2Fred.jpg", "summary.json"):
        assert client.get(f"{links['a']}/{path}").status_code == 404
    assert client.get("/runs/..").status_code == client.get("/red.png").status_code == 404


def test_a_label_is_refused_unless_it_is_ours_and_for_what_was_shown():
    run = run_of(answers([True]), "runs/a")
    client, links = open_viewer()
    key = re.search(r'data-key="(\w+)"', client.get(f"{links['a']}/label").text)[1]
    label, address = {"key": key, "verdict": "partial", "drawn_at": 0}, f"{links['a']}/labels"
    refused = [
        client.post(address, json=label, headers={"Origin": "http://other.invalid"}),
        client.post(address, data=json.dumps(label)),
        client.post(address, json=label | {"verdict": "error"}),
        client.post(address, json=label | {"key": "stale"}),
        client.post(address, json=label | {"drawn_at": 10**30}),
        client.post(address, json=label | {"drawn_at": None, "place": [5, 10**30]}),
    ]
    assert [response.status_code for response in refused] == [403, 415, 400, 409, 409, 409]
    assert not (run.path / "labels.jsonl").exists()
    assert client.post(address, json=label).status_code == 200
    assert groundsight.Run(run.path).summary["corrected"]["faithfulness"]["mean"] == 0.5


def test_the_draw_hides_the_judges_verdict():
    run_of(answers([False]), "runs/a")
    client, links = open_viewer()
    card = client.get(f"{links['a']}/label").text.partition("<article")[2].partition("</article")[0]
    assert "Seven wolves" in card
    assert not re.search('probability|class="claim|class="badge|faithfulness', card)


def test_an_unfinished_run_is_named_and_the_rest_are_shown():
    run_of(answers([True]), "runs/a"), run_of(answers([True]), "runs/deep/b")
    Path("runs/a/summary.json").unlink()
    text = open_viewer()[0].get("/").text
    assert "is unfinished" in text and "deep/b" in text


def test_the_exported_leaderboard_ranks_like_with_like_and_keeps_answers_private(cli):
    run_of(answers([True, False]), "runs/middle"), run_of(answers([True, True]), "runs/best")
    run_of(answers([True, True]), "runs/apart", k=3)
    assert cli("view", "runs", "--export", "site", "--with-reports").status == 0
    assert len(list(Path("site").glob("run-*.html"))) == 3
    assert cli("view", "runs", "--export", "site").status == 0
    index = Path("site/index.html").read_text()
    ranks = re.findall(r'"Rank">(\d)</td>\s*<th[^>]*><bdi>(\w+)', index)
    assert ranks == [("1", "best"), ("2", "middle"), ("1", "apart")]
    assert "settings.k: 10 → 3" in index
    assert all(Path("site", link).is_file() for link in re.findall(r'<a href="(.*?)"', index))
    assert not any("apples" in file.read_text() for file in Path("site").iterdir())


def test_bad_folders_and_ports_get_one_line(cli):
    assert "is not a folder" in cli("view", "gone").err
    assert "holds no runs" in cli("view").err
    run_of(answers([True]), "runs/a")
    Path("index.html").write_text("mine")
    assert cli("view", "--export", ".").status == 2
    assert Path("index.html").read_text() == "mine"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("view", "--port", taken.getsockname()[1])
    assert (done.status, done.err.count("\n")) == (2, 1)


def test_the_command_serves_on_loopback_until_it_is_ended():
    run_of(answers([True]), "groundsight-runs/first")
    command = [sys.executable, "-m", "groundsight", "view", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(address, timeout=60) as response:
                assert b"first" in response.read()
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0


def test_an_export_removes_and_replaces_only_what_an_export_wrote(cli):
    run_of(answers([True]), "runs/a", None)
    mine = [Path("site", it) for it in ("metric-2024-notes.html", "metric-99.html")]
    mine.append(Path(f"site/run-{'a' * 12}.html"))
    Path("site").mkdir()
    for file in mine:
        file.write_text("mine")
    assert cli("view", "runs", "--export", "site", "--with-reports").status == 0
    run_of(answers([True]), "runs/a", "diversity")
    assert cli("view", "runs", "--export", "site").status == 0
    ours = {Path("site/index.html"), Path("site/leaderboard.json")}
    assert set(Path("site").iterdir()) == {*ours, *mine}
    Path("site/metric-1.html").write_text("mine")
    run_of(answers([True]), "runs/a", None)
    assert "metric-1.html is not from an earlier" in cli("view", "runs", "--export", "site").err
    assert Path("site/metric-1.html").read_text() == "mine"


def test_runs_that_cannot_be_compared_get_the_form_again_with_the_reason():
    run_of(answers([True]), "runs/a"), run_of(answers([True]), "runs/b", "diversity")
    run_of(answers([True], id="other", question="Why?"), "runs/c")
    client, _ = open_viewer()
    for name, reason in (("b", "has none of the metrics"), ("c", "share no scored record")):
        text = client.get(f"/compare?before={key_of('a')}&after={key_of(name)}").text
        assert reason in text and f'value="{key_of(name)}" selected' in text


def test_compare_folds_the_metrics_on_which_nothing_changed():
    records = answers([True, True], answer="There are apples [1].", references=["apples"])
    run_of(records, "runs/a", None)
    run_of([records[0], records[1] | {"references": ["owls"]}], "runs/b", None)
    text = open_viewer()[0].get(f"/compare?before={key_of('a')}&after={key_of('b')}").text
    assert '<th scope="row">correctness' in text and "No record changed on faithfulness," in text


def test_the_leaderboard_names_another_judge_and_trends_need_two_points():
    staged_demo(), run_of(answers([True]), "runs/a"), run_of(answers([True]), "runs/b")
    client, _ = open_viewer()
    assert "another way: judge: words → staged." in client.get("/leaderboard").text
    text = client.get("/trends").text
    assert re.findall(r'aria-label="(\w+) over time', text) == ["faithfulness", "answer_rate"]
    assert re.search("no trend: .*groundedness", text)
