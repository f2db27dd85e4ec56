"""The SDK's in-memory provider, or flagd's in the mode that the argument names."""

import sys
from typing import Any

from cukeproof_adapter import Backend, Flag, serve
from openfeature.contrib.provider.flagd import FlagdProvider
from openfeature.contrib.provider.flagd.config import CacheType, ResolverType
from openfeature.provider.in_memory_provider import InMemoryFlag, InMemoryProvider


def flagd(backend: Backend) -> FlagdProvider:
    return FlagdProvider(
        resolver_type=ResolverType(sys.argv[1]),
        host=backend.host,
        cache=CacheType.DISABLED,
        port=backend.ports["flagd"],
        deadline_ms=10_000 if backend.available else 1000,
        retry_backoff_ms=100,
        retry_backoff_max_ms=500,
        retry_grace_period=30 if backend.available else 1,
    )


def in_memory_flag(flag: Flag) -> InMemoryFlag[Any]:
    state = InMemoryFlag.State.DISABLED if flag["disabled"] else InMemoryFlag.State.ENABLED
    return InMemoryFlag(flag["defaultVariant"], flag["variants"], flag["metadata"], state)


def in_memory(backend: Backend) -> InMemoryProvider:
    return InMemoryProvider({key: in_memory_flag(flag) for key, flag in backend.flags.items()})


def update(provider: InMemoryProvider, flags: dict[str, Flag]) -> None:
    provider.update_flags({key: in_memory_flag(flag) for key, flag in flags.items()})


if sys.argv[1] == "in-memory":
    serve(in_memory, update)
else:
    serve(flagd)
