"""Routes that take one kind of token and no other, such as a pupil's or a tablet's."""

from fastapi import Request
from fastapi.security import HTTPBearer

from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import Forbidden, NotSignedIn


class OwnToken(HTTPBearer):
    """As a dependency it gives the header's token, which `claims` then verifies."""

    def __init__(self, purpose: tokens.Purpose, called: str) -> None:
        super().__init__(scheme_name=f"{purpose}Token", auto_error=False)
        self._purpose, self._called = purpose, called

    async def __call__(self, request: Request) -> str:  # type: ignore[override]
        if (header := await super().__call__(request)) is None:
            raise NotSignedIn("not_signed_in", f"Send {self._called} in the Authorization header.")
        return header.credentials

    def claims(self, context: Context, token: str) -> tokens.Claims:
        """An examiner's or a session's token gets a 403, since a 401 would sign its holder out."""
        claims = tokens.verify(context, token, self._purpose, "access", "session")
        if claims["aud"] != self._purpose:
            raise Forbidden(f"This is only for {self._called}.")
        return claims
