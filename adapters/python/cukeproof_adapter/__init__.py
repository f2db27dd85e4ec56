"""Lets cukeproof-tck run an OpenFeature provider. It reports what the SDK does, and judges nothing."""

import json
import os
import sys
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Generic, NoReturn, TypedDict, TypeVar

from openfeature import api
from openfeature.client import OpenFeatureClient
from openfeature.evaluation_context import EvaluationContext
from openfeature.event import EventDetails, ProviderEvent
from openfeature.provider import FeatureProvider
from openfeature.provider.no_op_provider import NoOpProvider

__all__ = ["Backend", "Flag", "serve"]

P = TypeVar("P", bound=FeatureProvider)
Json = dict[str, Any]

_SDK = "openfeature-sdk"
_EVENTS = {
    "ready": ProviderEvent.PROVIDER_READY,
    "error": ProviderEvent.PROVIDER_ERROR,
    "stale": ProviderEvent.PROVIDER_STALE,
    "change": ProviderEvent.PROVIDER_CONFIGURATION_CHANGED,
}


class Flag(TypedDict):
    """A flag for an in-memory provider."""

    disabled: bool
    defaultVariant: str
    variants: dict[str, Any]
    metadata: dict[str, str | int | float | bool]


@dataclass(frozen=True)
class Backend:
    """Where a new provider finds its flags."""

    available: bool
    """False when the ports are closed on purpose."""
    host: str
    ports: dict[str, int]
    """By the names in the settings file."""
    flags: dict[str, Flag]
    """For an in-memory provider. Empty for any other."""


def serve(factory: Callable[[Backend], P], update: Callable[[P, dict[str, Flag]], None] | None = None) -> NoReturn:
    """Answers the suite until it has finished, and then ends the process.

    `factory` makes a provider, without initialising it. `update` gives an in-memory provider changed flags.
    """
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    # What a provider prints must not be taken for a reply.
    os.dup2(2, 1)
    session = _Session(factory, update)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        answer: Json
        try:
            answer = {"result": session.perform(request)}
        except Exception as error:  # noqa: BLE001 - whatever a provider raises is the suite's to judge
            answer = {"error": repr(error)}
        print(json.dumps({"id": request["id"], **answer}), file=replies, flush=True)
    # A provider's threads would keep the process running.
    os._exit(0)


class _Session(Generic[P]):
    provider: P
    client: OpenFeatureClient

    def __init__(self, factory: Callable[[Backend], P], update: Callable[[P, dict[str, Flag]], None] | None) -> None:
        self.factory = factory
        self.update = update
        self.domain: str | None = None
        self.events: deque[Json] = deque()
        self.handlers: list[tuple[ProviderEvent, Callable[[EventDetails], None]]] = []

    def perform(self, request: Json) -> Json:
        match request["command"]:
            case "start":
                return {"protocol": 1, "language": "python", "sdk": {"name": _SDK, "version": version(_SDK)}}
            case "register":
                backend = request["backend"]
                flags = _decode(backend["flags"])
                return self.register(
                    request["domain"], Backend(backend["available"], backend["host"], backend["ports"], flags)
                )
            case "status":
                return {"status": self.client.get_provider_status().value}
            case "evaluate":
                return _evaluate(self.client, request)
            case "events":
                return {"events": [self.events.popleft() for _ in range(len(self.events))]}
            case "listen":
                self.listen(request["kind"])
            case "shutdown":
                self.provider.shutdown()
            case "initialize":
                self.provider.initialize(EvaluationContext())
            case "update":
                if self.update is None:
                    raise ValueError("`serve` was given no function that updates the flags")
                self.update(self.provider, _decode(request["flags"]))
            case "release":
                self.release()
            case command:
                raise ValueError(f"unknown command {command}")
        return {}

    def register(self, domain: str, backend: Backend) -> Json:
        self.release()
        self.provider = self.factory(backend)
        self.domain, self.client = domain, api.get_client(domain)
        failure = None
        try:
            api.set_provider_and_wait(self.provider, domain)
        except Exception as error:  # noqa: BLE001 - some scenarios expect it
            failure = repr(error)
        return {"name": self.provider.get_metadata().name or "", "failure": failure}

    def listen(self, kind: str) -> None:
        events = self.events

        def record(details: EventDetails) -> None:
            events.append({"kind": kind, "flags": details.flags_changed})

        self.client.add_handler(_EVENTS[kind], record)
        self.handlers.append((_EVENTS[kind], record))

    def release(self) -> None:
        while self.handlers:
            self.client.remove_handler(*self.handlers.pop())
        self.events = deque()
        domain, self.domain = self.domain, None
        if domain is not None:
            api.set_provider_and_wait(NoOpProvider(), domain)


def _evaluate(client: OpenFeatureClient, request: Json) -> Json:
    call = getattr(client, f"get_{'integer' if request['type'] == 'long' else request['type']}_details")
    context = EvaluationContext(request["targetingKey"], _decode(request["attributes"]))
    details = call(request["key"], _decode(request["default"]), context)
    return {
        "value": _encode(details.value),
        "variant": details.variant,
        "reason": details.reason,
        "errorCode": getattr(details.error_code, "value", details.error_code),
        "errorMessage": details.error_message,
        "metadata": {key: _encode(value) for key, value in details.flag_metadata.items()},
    }


def _decode(typed: Json | None) -> Any:
    match typed:
        case {"object": members}:
            return {key: _decode(member) for key, member in members.items()}
        case {"list": items}:
            return [_decode(item) for item in items]
        case {"integer": text}:
            return int(text)
        case {"float": text}:
            return float(text)
        case {"boolean": value} | {"string": value}:
            return value
    return None


def _encode(value: object) -> Json | None:
    match value:
        case None:
            return None
        case bool():
            return {"boolean": value}
        case str():
            return {"string": value}
        case int():
            return {"integer": str(value)}
        case float():
            return {"float": repr(value)}
        case Mapping():
            return {"object": {key: _encode(member) for key, member in value.items()}}
        case list() | tuple():
            return {"list": [_encode(item) for item in value]}
    raise TypeError(f"a flag cannot be a {type(value).__name__}")
