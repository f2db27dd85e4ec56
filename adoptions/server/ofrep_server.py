"""A loopback backend: OFREP in front of flagd's Python engine, and the suite's control API.

Usage: ofrep_server.py FLAGS.json...   Where files define the same flag, the first wins.

It prints its control port and its OFREP port on one line, and ends when its standard input does.
"""

import copy
import json
import sys
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from openfeature.contrib.tools.flagd.core import FlagdCore
from openfeature.evaluation_context import EvaluationContext
from openfeature.exception import FlagNotFoundError, OpenFeatureError, TypeMismatchError
from openfeature.flag_evaluation import FlagResolutionDetails

Json = dict[str, Any]
Reply = tuple[int, Json]

EVALUATE = "/ofrep/v1/evaluate/flags/"


class Backend:
    """The flags that are being served, and whether anyone can reach them."""

    def __init__(self, baseline: Json) -> None:
        self.baseline = baseline
        self.engine = FlagdCore()
        self.reachable = False
        self.reset()

    def reset(self) -> None:
        self.flags = copy.deepcopy(self.baseline)
        self.publish()

    def start(self) -> None:
        self.reset()
        self.reachable = True

    def stop(self) -> None:
        self.reachable = False

    def change(self) -> None:
        flag = self.flags["changing-flag"]
        flag["defaultVariant"] = next(name for name in flag["variants"] if name != flag["defaultVariant"])
        self.publish()

    def publish(self) -> None:
        self.engine.set_flags(json.dumps({"flags": self.flags}))

    def evaluate(self, key: str, attributes: Json) -> Reply:
        try:
            details = self.resolve(key, EvaluationContext(attributes.pop("targetingKey", None), attributes))
        except OpenFeatureError as error:
            status = 404 if isinstance(error, FlagNotFoundError) else 400
            return status, {"key": key, "errorCode": error.error_code, "errorDetails": error.error_message}
        reply: Json = {"key": key, "reason": details.reason, "metadata": dict(details.flag_metadata)}
        # With no variant the engine gives back the caller's default, which OFREP expresses by leaving the value out.
        if details.variant is not None:
            reply.update(value=details.value, variant=details.variant)
        return 200, reply

    def resolve(self, key: str, context: EvaluationContext) -> FlagResolutionDetails[Any]:
        """An OFREP request names no type, and the engine has only typed calls."""
        engine = self.engine
        scalars: list[tuple[Callable[..., FlagResolutionDetails[Any]], object]] = [
            (engine.resolve_boolean_value, False),
            (engine.resolve_string_value, ""),
            (engine.resolve_integer_value, 0),
            (engine.resolve_float_value, 0.0),
        ]
        for resolve, default in scalars:
            try:
                return resolve(key, default, context)
            except TypeMismatchError:
                continue
        return engine.resolve_object_value(key, {}, context)


class Server(ThreadingHTTPServer):
    def __init__(self, backend: Backend, handler: type["Handler"]) -> None:
        super().__init__(("127.0.0.1", 0), handler)
        self.backend = backend
        threading.Thread(target=self.serve_forever, daemon=True).start()


class OfrepServer(Server):
    def verify_request(self, request: object, client_address: object) -> bool:
        """In an outage each connection is dropped unanswered. Closing the port would let another program take it."""
        return self.backend.reachable


class Handler(BaseHTTPRequestHandler):
    server: Server

    def reply(self, status: int, body: Json) -> None:
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Only errors are logged."""


class OfrepHandler(Handler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.startswith(EVALUATE):
            key = unquote(self.path.removeprefix(EVALUATE))
            self.reply(*self.server.backend.evaluate(key, json.loads(body).get("context", {})))
        else:
            self.reply(404, {})


class ControlHandler(Handler):
    def do_GET(self) -> None:
        self.reply(*((200, {"status": "ok"}) if self.path == "/healthz" else (404, {})))

    def do_POST(self) -> None:
        backend, url = self.server.backend, urlsplit(self.path)
        calls = {"/start": backend.start, "/stop": backend.stop, "/change": backend.change, "/reset": backend.reset}
        if url.path not in calls:
            self.reply(404, {})
        elif parse_qs(url.query).get("config", ["default"]) != ["default"]:
            self.reply(400, {"error": "the only configuration is default"})
        else:
            calls[url.path]()
            self.reply(200, {})


def main(paths: list[str]) -> None:
    if not paths:
        sys.exit(__doc__)
    flags: Json = {}
    for path in paths:
        flags = json.loads(Path(path).read_bytes())["flags"] | flags
    for flag in flags.values():
        # The official flags carry comments, which the engine refuses.
        flag.pop("$comment", None)
    backend = Backend(flags)
    print(Server(backend, ControlHandler).server_port, OfrepServer(backend, OfrepHandler).server_port, flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main(sys.argv[1:])
