"""A scriptable model server on loopback that speaks each provider's wire format.

    with ModelServer(lambda asked: f"{len(asked.images)} pictures") as server:
        open_model("openai:gpt-4o", CallSettings(**server.settings("openai")), cache)

A script gets each `Asked` and returns text, a dict (sent as JSON text), `Say`, `Fail` or `Fault`.
"""

import base64
import io
import json
import re
import socket
import sys
import threading
import time
import zlib
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

KEY = "sk-loopback-0123456789abcdef"
MODELS = {
    "openai": "openai:gpt-4o",
    "anthropic": "anthropic:claude-opus-4-7",
    "gemini": "gemini:gemini-2.5-flash",
    "http": "http:served-model",
}


@dataclass
class Say:
    text: str | None
    ending: str = "stop"
    """`stop`, `length`, `refusal`, or any other reason, which is sent as it is."""
    reasoning: str | None = None
    tokens: tuple[int, int] | None = None
    """Input and output tokens to report; by default, about what was sent and said."""
    extra: dict = field(default_factory=dict)
    """Further members of an OpenAI-style body."""


@dataclass
class Fail:
    status: int
    message: str = "it failed"
    code: str | None = None
    param: str | None = None
    headers: dict = field(default_factory=dict)


class Fault(Enum):
    DROP = auto()
    HANG = auto()
    TRICKLE = auto()
    WEB_PAGE = auto()


@dataclass
class Asked:
    """One request, in the same terms whatever the provider."""

    path: str
    headers: dict
    body: dict
    number: int
    """How many requests came before it."""
    time: float

    @property
    def format(self):
        if "/models/" in self.path:
            return "gemini"
        return "anthropic" if "/messages" in self.path else "openai"

    @cached_property
    def turns(self):
        """`(role, parts)` for the system text and each turn; a part is text or a file's bytes."""
        if self.format == "gemini":
            system = self.body.get("systemInstruction")
            turns = [("system", system["parts"])] if system else []
            roles = {"user": "user", "model": "assistant"}
            turns += [(roles[turn["role"]], turn["parts"]) for turn in self.body["contents"]]
        else:
            turns = [("system", self.body["system"])] if "system" in self.body else []
            turns += [(turn["role"], turn["content"]) for turn in self.body["messages"]]
        return [
            (role, [content] if isinstance(content, str) else [*map(_part, content)])
            for role, content in turns
        ]

    @property
    def system(self):
        return "".join(part for role, parts in self.turns if role == "system" for part in parts)

    @property
    def text(self):
        """The words of every turn but the system's."""
        parts = [part for role, parts in self.turns if role != "system" for part in parts]
        return "\n".join(part for part in parts if isinstance(part, str))

    @property
    def files(self):
        return [part for _, parts in self.turns for part in parts if isinstance(part, bytes)]

    @cached_property
    def images(self):
        return [Image.open(io.BytesIO(data)).convert("RGB") for data in self.files]

    @property
    def schema(self):
        return (
            self.body.get("response_format", {}).get("json_schema", {}).get("schema")
            or self.body.get("output_config", {}).get("format", {}).get("schema")
            or self.body.get("generationConfig", {}).get("responseJsonSchema")
        )

    @property
    def options(self):
        """The sampling parameters that were sent, under OpenAI's names."""
        names = {
            "temperature": "temperature",
            "top_p": "top_p",
            "topP": "top_p",
            "max_tokens": "max_tokens",
            "max_completion_tokens": "max_tokens",
            "maxOutputTokens": "max_tokens",
        }
        sent = self.body.get("generationConfig", self.body)
        return {names[name]: value for name, value in sent.items() if name in names}

    @property
    def key(self):
        bearer = self.headers.get("authorization", "").removeprefix("Bearer ")
        return self.headers.get("x-api-key") or self.headers.get("x-goog-api-key") or bearer or None

    @property
    def claims(self):
        """What the chat judge asks about, by id."""
        found = re.findall(r'<claim id="(\d+)">(.*?)</claim>', self.text, re.S)
        return {int(number): text for number, text in found}


def in_turn(*replies):
    """A script that gives these replies in order, and the last from then on."""
    return lambda asked: replies[min(asked.number, len(replies) - 1)]


def judging(decide):
    """A script for the chat judge. `decide(claim, asked)` gives a verdict, or a dict of fields."""

    def script(asked):
        decided = {number: decide(claim, asked) for number, claim in asked.claims.items()}
        return {
            "verdicts": [
                {"id": number, "reason": "scripted"}
                | (verdict if isinstance(verdict, dict) else {"verdict": verdict})
                for number, verdict in decided.items()
            ]
        }

    return script


class ModelServer:
    def __init__(self, script=lambda asked: "Yes.", *, latency=0.0):
        self.script = script
        self.latency = latency
        self.requests = []
        self.most_in_flight = 0
        self.in_flight = 0
        self.closing = threading.Event()
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.root = f"http://127.0.0.1:{self._http.server_port}"
        self.url = f"{self.root}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def settings(self, provider="http"):
        """The `base_url` and `api_key` that lead this provider's SDK here."""
        return {
            "base_url": self.url if provider in ("openai", "http") else self.root,
            "api_key": KEY,
        }

    def answer(self, path, headers, body):
        with self._lock:
            asked = Asked(path, headers, body, len(self.requests), time.monotonic())
            self.requests.append(asked)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            self.closing.wait(self.latency)
            return asked, self.script(asked)
        finally:
            with self._lock:
                self.in_flight -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not _ROUTE.fullmatch(self.path.partition("?")[0]):
            return self._send(404, {"error": {"message": f"no route {self.path}"}})
        headers = {name.lower(): value for name, value in self.headers.items()}
        asked, reply = self.server.owner.answer(self.path, headers, body)
        if isinstance(reply, Fault):
            return self._misbehave(reply)
        if isinstance(reply, Fail):
            return self._send(reply.status, _error(asked.format, reply), reply.headers)
        if "embed" in self.path.lower():
            return self._send(200, _embeddings(asked))
        if not isinstance(reply, Say):
            reply = Say(reply if isinstance(reply, str | None) else json.dumps(reply))
        read = len(asked.system + asked.text) // 4 + 100 * len(asked.files) + 1
        tokens = reply.tokens or (read, len(reply.text or "") // 4 + 1)
        return self._send(200, _REPLIES[asked.format](reply, *tokens))

    def _send(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(data)}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def _misbehave(self, fault):
        closing = self.server.owner.closing
        if fault is Fault.WEB_PAGE:
            return self._send(200, b"<html>Sign in</html>", {"Content-Type": "text/html"})
        if fault is Fault.TRICKLE:
            self._send(200, b" ", {"Content-Length": 10**6})
            while not closing.wait(0.02):
                self.wfile.write(b" ")
        elif fault is Fault.HANG:
            closing.wait()
        self.close_connection = True
        return self.connection.shutdown(socket.SHUT_RDWR)


_ROUTE = re.compile(
    r"/v1/(chat/completions|messages|embeddings)"
    r"|/v1(beta)?/models/[^/]+:(generateContent|batchEmbedContents)"
)


def _part(part):
    if "text" in part:
        return part["text"]
    if "image_url" in part:
        return base64.b64decode(part["image_url"]["url"].partition(";base64,")[2], validate=True)
    if "source" in part:
        return base64.b64decode(part["source"]["data"], validate=True)
    return base64.urlsafe_b64decode(part["inlineData"]["data"])


def _openai_reply(say, read, written):
    message = {"role": "assistant", "content": say.text, "reasoning_content": say.reasoning}
    if say.ending == "refusal":
        message |= {"content": None, "refusal": say.text or "I cannot help with that."}
    reason = "stop" if say.ending == "refusal" else say.ending
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
        },
    } | say.extra


def _anthropic_reply(say, read, written):
    thinking = [{"type": "thinking", "thinking": say.reasoning, "signature": ""}]
    text = [] if say.text is None else [{"type": "text", "text": say.text}]
    reasons = {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": (thinking if say.reasoning else []) + text,
        "stop_reason": reasons.get(say.ending, say.ending),
        "usage": {"input_tokens": read, "output_tokens": written},
    }


def _gemini_reply(say, read, written):
    usage = {"usageMetadata": {"promptTokenCount": read, "candidatesTokenCount": written}}
    if say.ending == "refusal":
        return usage | {"promptFeedback": {"blockReason": "SAFETY"}}
    thinking = [{"text": say.reasoning, "thought": True}] if say.reasoning else []
    parts = thinking + ([] if say.text is None else [{"text": say.text}])
    reason = {"length": "MAX_TOKENS", "stop": "STOP"}.get(say.ending, "OTHER")
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": reason}
    return usage | {"candidates": [candidate]}


_REPLIES = {"openai": _openai_reply, "anthropic": _anthropic_reply, "gemini": _gemini_reply}


def _error(format, fail):
    if format == "gemini":
        details = [{"reason": fail.code}] if fail.code else []
        return {"error": {"code": fail.status, "message": fail.message, "details": details}}
    if format == "anthropic":
        return {"type": "error", "error": {"type": fail.code or "error", "message": fail.message}}
    return {"error": {"message": fail.message, "code": fail.code, "param": fail.param}}


def _embeddings(asked):
    """Bags of words, so that texts that share words are near."""

    def vector(text):
        buckets = [zlib.crc32(word.encode()) % 64 for word in re.findall(r"\w+", text.lower())]
        return [float(buckets.count(bucket)) for bucket in range(64)]

    if asked.format == "gemini":
        texts = [request["content"]["parts"][0]["text"] for request in asked.body["requests"]]
        return {"embeddings": [{"values": vector(text)} for text in texts]}
    rows = [{"index": at, "embedding": vector(text)} for at, text in enumerate(asked.body["input"])]
    return {"object": "list", "data": rows[::-1], "usage": {"prompt_tokens": len(rows)}}
