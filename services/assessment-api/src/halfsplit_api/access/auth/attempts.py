"""What a sign-in attempt counts against.

A browser that has signed in to an account keeps a signed cookie and is then counted on its own.
So nobody else can lock it out, even from the same address. Unknown accounts count like real ones.
"""

import secrets
from contextlib import suppress
from datetime import timedelta

from fastapi import Request, Response

from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotSignedIn
from halfsplit_api.base.throttle import Counter
from halfsplit_api.base.web.addresses import network_of

NARROW_LIMIT = 8  # one account, from one address or one known browser
WIDE_LIMIT = 100  # one account from everywhere, or one address for all accounts
DEVICE_LIFETIME = timedelta(days=180)


def account_key(context: Context, email: str) -> str:
    return context.keys.blind("account", email)


class Attempt:
    def __init__(self, context: Context, email: str, request: Request) -> None:
        self._context, self._request = context, request
        self._account = account = account_key(context, email)
        self._cookie = f"halfsplit_device_{account[:12]}"
        blind = context.keys.blind
        if device := self._known_device():
            self.counters = [Counter(blind("device", device), NARROW_LIMIT, account)]
        else:
            network = network_of(request)
            self.counters = [
                Counter(blind("pair", account, network), NARROW_LIMIT, account),
                Counter(account, WIDE_LIMIT, account),
                Counter(blind("network", network), WIDE_LIMIT, None),
            ]

    def _known_device(self) -> str | None:
        if cookie := self._request.cookies.get(self._cookie):
            with suppress(NotSignedIn):
                claims = tokens.verify(self._context, cookie, "device")
                return claims["sub"] if claims["account"] == self._account else None
        return None

    def remember_device(self, response: Response) -> None:
        expires = self._context.now() + DEVICE_LIFETIME
        device = self._known_device() or secrets.token_urlsafe(12)
        response.set_cookie(
            self._cookie,
            tokens.sign(self._context, "device", device, expires, account=self._account),
            max_age=int(DEVICE_LIFETIME.total_seconds()),
            path="/api/v1/auth/token",
            secure=self._request.url.scheme == "https",
            httponly=True,
            samesite="strict",
        )
