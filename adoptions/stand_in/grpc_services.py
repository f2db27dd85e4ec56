"""The calls of flagd's evaluation (v1 and v2) and sync services that the providers and the launcher make."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import ModuleType
from typing import Any

import grpc
from engine import Engine
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from openfeature.exception import ErrorCode, OpenFeatureError, TypeMismatchError
from openfeature.schemas.protobuf.flagd.evaluation.v1 import evaluation_pb2 as evaluation_v1
from openfeature.schemas.protobuf.flagd.evaluation.v2 import evaluation_pb2 as evaluation_v2
from openfeature.schemas.protobuf.flagd.sync.v1 import sync_pb2

# The codes that flagd's own Python provider reads back as these errors. Any other error is UNKNOWN.
STATUS_CODES = {
    ErrorCode.FLAG_NOT_FOUND: grpc.StatusCode.NOT_FOUND,
    ErrorCode.TYPE_MISMATCH: grpc.StatusCode.INVALID_ARGUMENT,
    ErrorCode.PARSE_ERROR: grpc.StatusCode.DATA_LOSS,
}

Handlers = dict[str, "grpc.RpcMethodHandler[Any, Any]"]

CALLS: dict[str, type] = {
    "ResolveBoolean": bool,
    "ResolveString": str,
    "ResolveInt": int,
    "ResolveFloat": float,
    "ResolveObject": dict,
}


def convert(value: Any, wanted: type) -> Any:
    """flagd has one type of number, which a boolean is not. The engine would refuse 10.0 as 10, and give true as 1.0.

    flagd also cuts 0.5 down to 0. That is a defect of its own, and is not copied.
    """
    is_number = type(value) in (int, float)
    if type(value) is wanted or (is_number and wanted in (int, float) and wanted(value) == value):
        return wanted(value)
    raise TypeMismatchError(f"the flag is of type {type(value).__name__}, not {wanted.__name__}")


def resolve(engine: Engine, messages: ModuleType, call: str, request: Any, context: grpc.ServicerContext) -> Message:
    try:
        details = engine.resolve(request.flag_key, MessageToDict(request.context))
        value = None if details.variant is None else convert(details.value, CALLS[call])
    except OpenFeatureError as error:
        context.abort(STATUS_CODES.get(error.error_code, grpc.StatusCode.UNKNOWN), error.error_message or "")
    response: Callable[..., Message] = getattr(messages, f"{call}Response")
    return response(value=value, variant=details.variant, reason=details.reason, metadata=dict(details.flag_metadata))


def events(engine: Engine, messages: ModuleType, _request: bytes, context: grpc.ServicerContext) -> Iterator[Message]:
    earlier: dict[str, Any] | None = None
    for configuration in engine.configurations(context.is_active):
        flags = json.loads(configuration)["flags"]
        if earlier is None:
            yield messages.EventStreamResponse(type="provider_ready")
        else:
            changed = {key: {"type": "update"} for key in flags if flags[key] != earlier.get(key)}
            yield messages.EventStreamResponse(type="configuration_change", data={"flags": changed})
        earlier = flags


def evaluation_handlers(engine: Engine, messages: ModuleType) -> Handlers:
    handlers: Handlers = {
        call: grpc.unary_unary_rpc_method_handler(
            partial(resolve, engine, messages, call), getattr(messages, f"{call}Request").FromString, serialize
        )
        for call in CALLS
    }
    stream = partial(events, engine, messages)
    return handlers | {"EventStream": grpc.unary_stream_rpc_method_handler(stream, response_serializer=serialize)}


def serve_evaluation(engine: Engine, port: int) -> grpc.Server:
    services = {"flagd.evaluation.v1.Service": evaluation_v1, "flagd.evaluation.v2.Service": evaluation_v2}
    return serve({name: evaluation_handlers(engine, messages) for name, messages in services.items()}, port)


def serve_sync(engine: Engine, port: int) -> grpc.Server:
    def sync_flags(_request: bytes, context: grpc.ServicerContext) -> Iterator[Message]:
        for configuration in engine.configurations(context.is_active):
            yield sync_pb2.SyncFlagsResponse(flag_configuration=configuration)

    def fetch_all_flags(_request: bytes, _context: grpc.ServicerContext) -> Message:
        return sync_pb2.FetchAllFlagsResponse(flag_configuration=engine.configuration)

    handlers: Handlers = {
        "SyncFlags": grpc.unary_stream_rpc_method_handler(sync_flags, response_serializer=serialize),
        "FetchAllFlags": grpc.unary_unary_rpc_method_handler(fetch_all_flags, response_serializer=serialize),
    }
    return serve({"flagd.sync.v1.FlagSyncService": handlers}, port)


def serialize(message: Message) -> bytes:
    return message.SerializeToString()


def serve(services: dict[str, Handlers], port: int) -> grpc.Server:
    # A stream holds its thread for a moment after its provider is dropped, and each scenario has a new provider.
    threads = ThreadPoolExecutor(max_workers=128)
    # By default a port that another server has taken would be shared with it.
    options = [("grpc.so_reuseport", 0)]
    routes = [grpc.method_handlers_generic_handler(name, handlers) for name, handlers in services.items()]
    server = grpc.server(threads, routes, options=options)
    server.add_insecure_port(f"127.0.0.1:{port}")
    server.start()
    return server
