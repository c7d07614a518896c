"""Reaching a service whose name has an address for each replica, as in Compose and Kubernetes."""

import asyncio
import secrets
import socket
import time
from contextlib import suppress
from hashlib import sha256

import httpx
from cachetools import TTLCache

AFFINITY = "halfsplit.affinity"  # the request extension whose equal values go to one replica

_ADDRESSES_SECONDS = 5
_AVOIDED_SECONDS = 30


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(each[4][0]) for each in found))


class Spreading(httpx.AsyncBaseTransport):
    """Rendezvous hashing: all callers agree on the replica with no word between them, and one that
    comes or goes moves only its own share."""

    def __init__(self, transport: httpx.AsyncBaseTransport) -> None:
        self._transport = transport
        self._addresses: list[str] = []
        self._resolve_at = 0.0
        self._failed: TTLCache[str, bool] = TTLCache(1000, _AVOIDED_SECONDS)

    async def _replicas(self, host: str) -> list[str]:
        if not self._addresses or time.monotonic() >= self._resolve_at:
            self._resolve_at = time.monotonic() + _ADDRESSES_SECONDS
            with suppress(OSError):  # The last ones known may still answer.
                self._addresses = await resolve(host)
        return self._addresses or [host]

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        key = request.extensions.get(AFFINITY) or secrets.token_hex()

        def rank(address: str) -> tuple[bool, bytes]:
            return address in self._failed, sha256(f"{key} {address}".encode()).digest()

        *others, last = sorted(await self._replicas(request.url.host), key=rank)
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await self._send(request, address)
        return await self._send(request, last)

    async def _send(self, request: httpx.Request, address: str) -> httpx.Response:
        addressed = httpx.Request(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            stream=request.stream,
            extensions=request.extensions | {"sni_hostname": request.url.host},
        )
        try:
            return await self._transport.handle_async_request(addressed)
        except httpx.TransportError:
            self._failed[address] = True
            raise

    async def aclose(self) -> None:
        await self._transport.aclose()
