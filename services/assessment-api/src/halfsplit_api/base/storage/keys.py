"""Encryption, blind indexes and the signing key, all derived from one secret."""

import hmac
import os
import zlib
from typing import Any, TypeVar

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from pydantic import BaseModel
from sqlalchemy import Column

from halfsplit_api.base.storage.tables import installation
from halfsplit_engine.contract import formats

Model = TypeVar("Model", bound=BaseModel)
Sealed = Column[Any]

_ID_BYTES = 4
_NONCE_BYTES = 12
_DEFLATED = b"\xff"  # begins no text in UTF-8
_WORTH_DEFLATING = 256


class Unreadable(Exception):
    """A stored value was damaged or moved, or has another key or an unknown format."""


def _place(column: Sealed, row: object) -> str:
    """A column that a migration moved keeps its old name here, as migrations have no key."""
    name = column.info.get("sealed_as") or f"{column.table.name}.{column.name}"
    return f"{name}:{row}"


class _Keyring(BaseModel):
    """What one secret hands on to the next, in hexadecimal."""

    # Never replaced, since some of what it indexes, such as apps' user ids, is not stored.
    indexing: str
    encryption: dict[str, str]


class Keys:
    def __init__(self, secret: str, keyring: bytes | None = None) -> None:
        def derive(purpose: str, length: int = 32) -> bytes:
            return HKDF(SHA256(), length, None, f"halfsplit {purpose}".encode()).derive(
                secret.encode()
            )

        self.id = derive("key id", _ID_BYTES)
        self.signing = derive("signing").hex()
        self._indexing = derive("indexing")
        self._encryption = {self.id: derive("encryption")}
        self._ciphers = {self.id: AESGCM(self._encryption[self.id])}
        if keyring:
            earlier = self.open(installation.c.keyring, 1, keyring, _Keyring)
            self._indexing = bytes.fromhex(earlier.indexing)
            for key_id, key in earlier.encryption.items():
                self._encryption[bytes.fromhex(key_id)] = bytes.fromhex(key)
            self._ciphers = {key_id: AESGCM(key) for key_id, key in self._encryption.items()}

    def keyring_for(self, successor: "Keys") -> bytes:
        encryption = {key_id.hex(): key.hex() for key_id, key in self._encryption.items()}
        keyring = _Keyring(indexing=self._indexing.hex(), encryption=encryption)
        return successor.seal(installation.c.keyring, 1, keyring)

    def seal_bytes(self, column: Sealed, row: object, plain: bytes) -> bytes:
        """Key id, nonce and ciphertext. It opens only in the same column of the same row."""
        nonce, cipher = os.urandom(_NONCE_BYTES), self._ciphers[self.id]
        return self.id + nonce + cipher.encrypt(nonce, plain, _place(column, row).encode())

    def open_bytes(self, column: Sealed, row: object, sealed: bytes) -> bytes:
        place, start = _place(column, row), _ID_BYTES + _NONCE_BYTES
        if (cipher := self._ciphers.get(sealed[:_ID_BYTES])) is None:
            raise Unreadable(f"{place} was sealed with another key.")
        try:
            return cipher.decrypt(sealed[_ID_BYTES:start], sealed[start:], place.encode())
        except InvalidTag:
            raise Unreadable(f"{place} is damaged or belongs elsewhere.") from None

    def seal(self, column: Sealed, row: object, value: BaseModel) -> bytes:
        if len(text := formats.write(value)) >= _WORTH_DEFLATING:
            text = _DEFLATED + zlib.compress(text, wbits=-zlib.MAX_WBITS)
        return self.seal_bytes(column, row, text)

    def open_text(self, column: Sealed, row: object, sealed: bytes) -> bytes:
        """UTF-8, whether it was sealed as it is or as a document."""
        plain = self.open_bytes(column, row, sealed)
        return zlib.decompress(plain[1:], -zlib.MAX_WBITS) if plain[:1] == _DEFLATED else plain

    def open(
        self,
        column: Sealed,
        row: object,
        sealed: bytes,
        model: type[Model],
        instrument: str | None = None,
    ) -> Model:
        """In today's format. `instrument` is the engine's, for a document that depends on it."""
        stored = self.open_text(column, row, sealed)
        try:
            return formats.read(model, stored, instrument)
        except (ValueError, LookupError) as error:  # Its own message would quote the document.
            cause = type(error).__name__
            raise Unreadable(f"{_place(column, row)} is no {model.__name__}: {cause}.") from None

    def blind(self, *parts: object) -> str:
        """Equal for equal parts, and tells nothing of them without the key."""
        return hmac.digest(self._indexing, repr([*map(str, parts)]).encode(), "sha256").hex()
