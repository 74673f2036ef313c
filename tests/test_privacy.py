"""Nothing leaves the machine, from our dependencies either."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SWITCHES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "RAY_USAGE_STATS_ENABLED")
OFFLINE_DEMO = """
import json, socket, subprocess, sys

def attempts():
    '''The kernel's count for this namespace, which native code cannot get around.'''
    rows = [line.split() for line in open("/proc/self/net/snmp")]
    counts = {n: v for names, values in zip(rows[::2], rows[1::2]) for n, v in zip(names, values)}
    six = dict(map(str.split, open("/proc/self/net/snmp6")))
    sent = (counts[name] for name in ("OutNoRoutes", "ActiveOpens", "OutDatagrams"))
    return sum(map(int, [*sent, six["Ip6OutNoRoutes"], six["Udp6OutDatagrams"]]))

subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
subprocess.run([sys.executable, "-m", "groundsight", "demo"], check=True, stdout=sys.stderr)
by_the_demo = attempts()
with socket.create_server(("127.0.0.1", 0)) as own:
    socket.create_connection(own.getsockname()).close()
print(json.dumps([by_the_demo, attempts()]))
"""


def test_telemetry_is_switched_off_on_import_unless_the_user_chose():
    show = f"import groundsight, os; print(*map(os.environ.get, {SWITCHES}))"
    variables = {name: value for name, value in os.environ.items() if name not in SWITCHES}
    variables["HF_HUB_DISABLE_TELEMETRY"] = "0"
    shown = subprocess.check_output([sys.executable, "-c", show], env=variables, text=True)
    assert shown.split() == ["1", "0", "0"]


@pytest.mark.slow
def test_the_demo_tries_no_connection_and_leaves_no_device_id(tmp_path):
    """The demo's models must have been downloaded, as by `pytest -m models`."""
    from huggingface_hub.constants import HF_HOME

    if subprocess.run("unshare -rn ip link", shell=True, capture_output=True).returncode:
        pytest.skip("needs Linux's network namespaces")
    home = tmp_path / "home"
    home.mkdir()
    kept = ("PATH", "PYTHONPATH", "GROUNDSIGHT_CACHE_DIR", "OMP_NUM_THREADS", "HF_HUB_CACHE")
    variables = {name: os.environ[name] for name in kept if name in os.environ}
    done = subprocess.run(
        ["unshare", "-rn", sys.executable, "-c", OFFLINE_DEMO],
        env=variables | {"HOME": str(home), "HF_HOME": HF_HOME},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [0, 1]
    assert not list(filter(Path.is_file, home.rglob("*")))
