"""A real Ray cluster of two nodes that listens on loopback and talks to nothing else."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

ENVIRONMENT = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this keeps Ray to loopback
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "nowhere",  # else Ray reports that its statistics are off
    "RAY_AUTH_MODE": "disabled",
    "RAY_enable_metrics_collection": "0",
}
_SERVE = """
import sys
from ray.cluster_utils import Cluster

node = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 10**8, "node_ip_address": "127.0.0.1"}
head = {"include_dashboard": False, "no_monitor": True}
cluster = Cluster(initialize_head=True, enable_token_auth=False, head_node_args=node | head)
cluster.add_node(**node)
print(cluster.address, flush=True)
sys.stdin.read()
cluster.shutdown()
"""


@contextmanager
def two_nodes():
    """Gives the cluster's address. It ends when its standard input does, even if we are killed."""
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as home:
        # Without this file Ray asks the clouds' metadata services where it is, statistics or not.
        Path(home, "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
        models = os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
        with subprocess.Popen(
            [sys.executable, "-c", _SERVE],
            env=os.environ | ENVIRONMENT | {"HOME": home, "RAY_TMPDIR": home, "HF_HOME": models},
            cwd=home,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as server:
            address = server.stdout.readline().strip()
            assert address.startswith("127.0.0.1:"), "the cluster did not start"
            yield address
