"""Where a request came from, and where the links in its reply should point."""

from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network
from typing import Annotated

from fastapi import Depends, Request

from halfsplit_api.base.context import AppContext


def network_of(request: Request) -> str:
    """One IPv6 subscriber has a whole /64."""
    host = request.client.host if request.client else ""
    with suppress(ValueError):
        address = IPv6Address(host)
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return host


async def _origin(context: AppContext, request: Request) -> str:
    return context.settings.origin(str(request.base_url))


Origin = Annotated[str, Depends(_origin)]
