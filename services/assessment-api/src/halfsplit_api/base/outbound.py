"""Every call to an address that a user has set. None reaches a private network unasked."""

import asyncio
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Annotated, Any, TypeVar

import httpx
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from halfsplit_api.base.clients.spreading import resolve
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError

Model = TypeVar("Model", bound=BaseModel)
Address = IPv4Address | IPv6Address

TIMEOUT_SECONDS = 10.0
MAX_REPLY_BYTES = 1024 * 1024
_FOR_EACH_ADDRESS = {"connect": 4.0}  # so that a dead one leaves time for the next

# Python calls these global, but they carry an IPv4 address or lead to a cloud's own services.
_NOT_PUBLIC = [ip_network(it) for it in ("2002::/16", "192.0.0.0/24", "168.63.129.16/32")]
_IPV6_UNICAST = ip_network("2000::/3")

_certificates = cache(httpx.create_ssl_context)


class CallFailed(ApiError):
    """`cause` is short enough for a list of deliveries, and holds nothing of the reply."""

    def __init__(self, cause: str, detail: str) -> None:
        self.cause = cause
        super().__init__(422, cause if cause == "address_refused" else "call_failed", detail)


def _web_address(text: str) -> str:
    try:
        url = httpx.URL(text.strip())
        url.raw_host.decode().encode("idna")
    except (httpx.InvalidURL, UnicodeError):
        url = httpx.URL()
    if (
        url.scheme not in ("http", "https")
        or not url.host
        or not (url.port is None or 0 < url.port < 2**16)
    ):
        raise ValueError("must be an address that begins with https://")
    if url.userinfo:
        raise ValueError("must hold no user name or password")
    return text.strip()


WebAddress = Annotated[
    str, Field(max_length=2000, examples=["https://example.org/path"]), AfterValidator(_web_address)
]


def origin_of(address: str) -> str:
    url = httpx.URL(address)
    return f"{url.scheme}://{url.netloc.decode()}"


def _is_public(address: Address) -> bool:
    is_unicast = address in _IPV6_UNICAST if address.version == 6 else not address.is_multicast
    return address.is_global and is_unicast and not any(address in it for it in _NOT_PUBLIC)


async def permitted(context: Context, url: httpx.URL) -> list[Address]:
    """All of the host's addresses must pass, and a call goes to one of these very ones."""
    try:
        addresses = [ip_address(each) for each in await resolve(url.raw_host.decode())]
    except OSError:
        raise CallFailed("unknown_host", f"{url.host} has no address.") from None
    for address in addresses:
        address = getattr(address, "ipv4_mapped", None) or address
        if any(address in network for network in context.settings.outbound_allow):
            continue
        if not _is_public(address):
            detail = f"{url.host} is private. The operator can list it in HALFSPLIT_OUTBOUND_ALLOW."
            raise CallFailed("address_refused", detail)
        if url.scheme != "https":
            raise CallFailed("address_refused", f"Use https:// to reach {url.host}.")
    return addresses


async def _read(reply: httpx.Response) -> bytes:
    body = bytearray()
    async for chunk in reply.aiter_raw():
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise CallFailed("reply_too_long", "The reply is longer than 1 MB.")
    return bytes(body)


async def _send(context: Context, request: httpx.Request) -> httpx.Response:
    """With no pool, since a connection to an address was verified for one name only."""
    url = request.url
    async with httpx.AsyncHTTPTransport(verify=_certificates()) as transport:
        for address in await permitted(context, url):
            pinned = httpx.Request(
                request.method,
                url.copy_with(host=str(address)),
                headers={**request.headers, "host": url.netloc.decode()},
                content=request.read(),
                extensions={"sni_hostname": url.raw_host.decode(), "timeout": _FOR_EACH_ADDRESS},
            )
            try:
                reply = await transport.handle_async_request(pinned)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
            location = {"location": reply.headers.get("location", "")}
            return httpx.Response(reply.status_code, headers=location, content=await _read(reply))
    raise CallFailed("no_connection", f"There is no trusted connection to {url.host}.")


async def _follow(context: Context, request: httpx.Request) -> httpx.Response:
    for _ in range(context.settings.outbound_redirects + 1):
        reply = await _send(context, request)
        if not reply.is_redirect:
            return reply
        target = request.url.join(reply.headers["location"])
        if origin_of(str(target)) != origin_of(str(request.url)):
            request.headers.pop("authorization", None)
        request.url = httpx.URL(_web_address(str(target)))
    raise CallFailed("redirect", "The reply is a redirect. Give the address that it leads to.")


async def call(context: Context, method: str, address: str, **content: Any) -> httpx.Response:
    """Raises `CallFailed` unless the reply is a success."""
    request = httpx.Request(method, address, **content)
    request.headers.update({"user-agent": "Halfsplit", "accept-encoding": "identity"})
    host = request.url.host
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            reply = await _follow(context, request)
    except TimeoutError:
        raise CallFailed("timeout", f"{host} did not answer in time.") from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, OSError):
        raise CallFailed("no_connection", f"The connection to {host} broke.") from None
    if not reply.is_success:
        raise CallFailed(f"http_{reply.status_code}", f"{host} answered {reply.status_code}.")
    return reply


async def fetch(
    context: Context, model: type[Model], method: str, address: str, **content: Any
) -> Model:
    headers = {"accept": "application/json", **content.pop("headers", {})}
    reply = await call(context, method, address, headers=headers, **content)
    try:
        return model.model_validate_json(reply.content)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"])) or "JSON"
        detail = f"The reply of {httpx.URL(address).host} has no valid {place}."
        raise CallFailed("bad_reply", detail) from None
