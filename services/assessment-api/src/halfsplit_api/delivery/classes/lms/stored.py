"""A platform as the database holds it, and the key that we sign with for it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self
from uuid import UUID

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jose import jwk, jwt
from jose.backends.base import Key
from sqlalchemy import ColumnElement, RowMapping, select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.restores import holds
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.delivery.classes.lms.schemas import KeySet, Registration
from halfsplit_api.delivery.classes.lms.tables import platforms

_ALGORITHM = "RS256"
_MESSAGE_SECONDS = 300


def new_private_key() -> bytes:
    return rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


@lru_cache(64)
def _parsed(private_key: bytes) -> Key:
    """Parsing checks the key, which takes far longer than signing."""
    return jwk.construct(private_key, _ALGORITHM)


@dataclass(frozen=True)
class StoredPlatform:
    context: Context
    row: RowMapping
    id: UUID
    registration: Registration | None

    @classmethod
    def open(cls, context: Context, row: RowMapping) -> Self:
        sealed, column = row["registration"], platforms.c.registration
        registration = sealed and context.keys.open(column, row["id"], sealed, Registration)
        return cls(context, row, row["id"], registration)

    @classmethod
    async def find(cls, context: Context, platform_id: UUID, *which: ColumnElement[bool]) -> Self:
        query = select(platforms).filter_by(id=platform_id).where(*which)
        if (row := await context.database.first(query)) is None:
            raise NotFound("learning platform")
        return cls.open(context, row)

    @classmethod
    async def calling(cls, context: Context, platform_id: UUID) -> Self:
        """For a route that takes no token, and so has not passed the check for a restore."""
        found = await cls.find(context, platform_id)
        await holds.check(context, found.row["organisation_id"])
        return found

    @property
    def registered(self) -> Registration:
        if self.registration is None:
            raise ApiError(409, "not_registered", "This platform's registration is not finished.")
        return self.registration

    @property
    def actor(self) -> Actor:
        return Actor("lms", self.id, self.row["organisation_id"])

    def address(self, origin: str, name: str) -> str:
        return f"{origin}/api/v1/lti/{self.id}/{name}"

    @property
    def _key(self) -> Key:
        sealed = self.row["private_key"]
        return _parsed(self.context.keys.open_bytes(platforms.c.private_key, self.id, sealed))

    def key_set(self) -> KeySet:
        return KeySet(keys=[self._key.public_key().to_dict() | {"kid": self.id.hex, "use": "sig"}])

    def sign(self, claims: dict[str, Any]) -> str:
        now = int(self.context.now().timestamp())
        # A little early, since the platform's clock may be behind ours.
        own = {"iss": self.registered.client_id, "iat": now - 5, "exp": now + _MESSAGE_SECONDS}
        return jwt.encode(own | claims, self._key, _ALGORITHM, headers={"kid": self.id.hex})
