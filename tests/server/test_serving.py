import base64
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from groundsight import Run, evaluate
from tests.support.scripted import square
from tests.support.serving import JUDGE, serving, until

RECORD = {"answer": "The lid is red. The box is full.", "evidence": ["The lid is red."]}
WAITS = {"answer": "The judge waits here.", "evidence": ["The judge waits here."]}


def inline(colour):
    return "data:image/png;base64," + base64.b64encode(Path(square(colour)).read_bytes()).decode()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    for name in ("secret.png", "my secret.png"):
        square("red", folder / name)
    (folder / "secret.md").write_text("The lid is red.")
    limits = ("--max-body", 0.1, "--max-claims", 5, "--max-evidence", 3)
    with serving("--no-cache", *limits, folder=folder) as running:
        yield running


def post(server, record, **options):
    return server.client.post("/v1/check", json=record, **options)


def test_a_record_gets_the_result_that_eval_gives(server):
    for record in (RECORD, {"answer": "The square is red.", "images": [inline("red")]}):
        assert post(server, record).json() == evaluate([record], judge=JUDGE).results[0]


def test_it_describes_itself(server):
    described = server.client.get("/openapi.json").json()
    assert list(described["paths"]) == ["/v1/check", "/healthz"]
    fields = described["components"]["schemas"]["Result"]["properties"]
    assert post(server, RECORD).json().keys() <= fields.keys()


def ways_to_name(name):
    part = {"type": "image_url", "image_url": {"url": name}}
    turns = [{"role": "user", "content": [part]}, {"role": "assistant", "content": "It is red."}]
    yield {"messages": turns}
    for fields in (
        {"images": [name]},
        {"image": {"path": name}},
        {"evidence": [name]},
        {"evidence": [{"image": name}]},
        {"evidence": [{"image": {"url": name}}]},
    ):
        yield {"answer": "It is red.", **fields}


def test_no_request_makes_it_read_a_file_or_a_url(server):
    path = server.folder / "secret.png"
    for name in (path.name, str(path), path.as_uri(), f"{server.url}/secret.png"):
        for record in ways_to_name(name):
            reply = post(server, record)
            assert (reply.status_code, "inline" in reply.json()["error"]) == (422, True), record
    as_prose = post(server, {"answer": "It is red.", "evidence": ["my secret.png"]})
    assert as_prose.json()["pictures"] == []
    (server.folder / "secret.md").write_text("The lid is red.")
    for name in ("secret.md", str(server.folder / "secret.md"), "absent.md"):
        reply = post(server, {"answer": "The lid is red.", "evidence": [{"file": name}]})
        assert (reply.status_code, "no file or URL is read" in reply.json()["error"]) == (422, True)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("{", 400),
        (b"\xff\xfe\xfd", 400),
        ("[]", 422),
        ("{}", 422),
        ('{"answer": "A cat.", "evidence": [3]}', 422),
        ('{"answer": "A cat.", "images": ["data:image/png;base64,AAAA"]}', 422),
        ('{"answer": "A cat.", "x": ' + "[" * 200 + "]" * 200 + "}", 422),
        ("[" * 50_000, 422),
        (json.dumps({"answer": "The cat sleeps. " * 6}), 422),
        (json.dumps({"answer": "A cat.", "evidence": ["A."] * 4}), 422),
        (json.dumps({"answer": "a" * 200_000}), 413),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_gets_a_4xx_in_json(server, body, status):
    headers = {"Content-Type": "application/json"}
    reply = server.client.post("/v1/check", content=body, headers=headers)
    assert (reply.status_code, list(reply.json())) == (status, ["error"])


def test_other_routes_and_web_pages_are_refused_in_json(server):
    replies = [
        server.client.get("/v1/check"),
        server.client.get("/elsewhere"),
        server.client.post("/v1/check", content=json.dumps(RECORD)),
        post(server, RECORD, headers={"Origin": "https://example.com"}),
        post(server, RECORD, headers={"Sec-Fetch-Site": "cross-site"}),
        post(server, RECORD, headers={"Host": "example.com"}),
    ]
    assert [it.status_code for it in replies] == [405, 404, 415, 403, 403, 403]
    assert all(list(reply.json()) == ["error"] for reply in replies)


def test_another_address_needs_a_token(cli):
    done = cli("serve", "--host", "0.0.0.0", "--port", 0, "--judge", JUDGE)
    assert (done.status, "needs a token" in done.err) == (2, True)


def test_a_slow_request_waits_alone_and_is_finished_after_sigterm():
    with serving("--max-waiting", 2, "--token", "sésame") as server, ThreadPoolExecutor() as pool:
        assert post(server, RECORD).status_code == 401
        assert post(server, RECORD, headers={"Authorization": "Bearer x"}).status_code == 401
        server.client.headers["Authorization"] = "Bearer sésame"
        slow = [pool.submit(post, server, WAITS)]
        until(Path("waiting").exists)
        assert post(server, RECORD).json()["verdict"] == "fail"
        assert post(server, RECORD | {"answer": "My secret breaks it."}).json()["errors"]

        Path("waiting").unlink()
        slow.append(pool.submit(post, server, WAITS | {"question": "Again?"}))
        until(Path("waiting").exists)
        refused = post(server, RECORD)
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")

        server.process.terminate()
        until(lambda: server.client.get("/healthz").status_code == 503)
        Path("go").touch()
        assert [it.result().json()["verdict"] for it in slow] == ["pass", "pass"]
        assert server.process.wait(60) == 0
        assert "secret" not in server.process.stderr.read()


def test_what_it_records_opens_as_a_run_and_as_records_across_restarts(cli):
    pictured = {"id": "p", "answer": "The square is red.", "images": [inline("red")]}
    for record in (RECORD, pictured):
        with serving("--record", "kept", "--max-seconds", 2) as server:
            post(server, record)
            assert record is RECORD or post(server, WAITS).status_code == 504
        with Path("kept/records.jsonl").open("a") as file:
            file.write('{"answer": "torn by a cra' * (record is RECORD))
    kept = Run("kept")
    assert [(it["id"], it["verdict"]) for it in kept.results] == [("1", "fail"), ("p", "pass")]
    assert cli("view", "kept", "--export", "site", "--with-reports").status == 0
    for records in ("kept", "kept/records.jsonl"):
        assert [it["verdict"] for it in evaluate(records, judge=JUDGE).results] == ["fail", "pass"]


@pytest.mark.models
@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_local_judge_answers_curl():
    record = {"answer": "The bridge opened in 1987.", "evidence": ["The bridge opened in 1932."]}
    with serving("--metrics", "faithfulness", judge="local") as server:
        command = ["curl", "-sS", "--noproxy", "*", "--json", json.dumps(record)]
        reply = subprocess.check_output([*command, f"{server.url}/v1/check"])
    assert json.loads(reply)["verdict"] == "fail"


@pytest.mark.slow
@pytest.mark.installs
def test_schemathesis_finds_no_fault(server):
    subprocess.check_call([sys.executable, "-m", "venv", "tools"])
    subprocess.check_call(["tools/bin/pip", "install", "-q", "schemathesis"])
    # The schema cannot say what a picture is, and the reader accepts more than it describes.
    skipped = "positive_data_acceptance,negative_data_rejection"
    flags = ["--exclude-checks", skipped, "--max-examples", "150", "--seed", "0"]
    subprocess.check_call(["tools/bin/schemathesis", "run", f"{server.url}/openapi.json", *flags])
