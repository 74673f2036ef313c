"""An environment that holds AutoRAG-Research from PyPI on top of the one that runs the tests."""

import subprocess
import sysconfig
import venv
from pathlib import Path

HOST = "autorag-research==0.1.3"
# What its configs, commands and executor import. A plain install would add gigabytes for others.
IMPORTED = [
    "pandas", "tiktoken", "sqlalchemy", "pgvector", "typer", "hydra-core", "langchain-core",
    "httpx", "tenacity", "evaluate", "psycopg[binary]",
]  # fmt: skip


def make_host(folder: Path) -> Path:
    """Installs into `folder`, unless that has been done, and gives its Python."""
    paths = sysconfig.get_paths("venv", vars={"base": str(folder), "platbase": str(folder)})
    python, ready = Path(paths["scripts"]) / "python", folder / "ready"
    if not ready.exists():
        venv.create(folder, symlinks=True)
        outer = sysconfig.get_path("purelib")
        Path(paths["purelib"], "outer.pth").write_text(f"import site; site.addsitedir({outer!r})")
        for packages in (IMPORTED, ["--no-deps", HOST]):
            command = [python, "-m", "pip", "install", "-q", "--no-compile", *packages]
            done = subprocess.run(command, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
        ready.touch()
    return python
