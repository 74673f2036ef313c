"""Variables that our dependencies read as they load. The user's own values stand."""

import os
import sys

_NO_TELEMETRY = {
    "ORT_DISABLE_TELEMETRY": "1",  # ONNX Runtime would upload events and keep a device id
    "HF_HUB_DISABLE_TELEMETRY": "1",  # read by huggingface_hub and by hf_xet, its downloader
    "RAY_USAGE_STATS_ENABLED": "0",
}


def prepare_environment() -> None:
    for name, value in _NO_TELEMETRY.items():
        os.environ.setdefault(name, value)
    if sys.platform == "darwin":
        # faiss and torch each bundle OpenMP there, and the second to start would abort.
        os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "TRUE")
