"""The backup file: JSON lines, compressed, then encrypted under a passphrase.

    MAGIC | 16 bytes of salt | Cobblestone-256 stream, keyed by Argon2id(passphrase, salt)

The stream is authenticated chunk by chunk and to its end, so a change or a cut is always noticed.
"""

import gzip
import io
import json
import os
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from argon2.low_level import Type, hash_secret_raw
from cryptography.exceptions import InvalidTag

from halfsplit_api.base.problems import CannotStart
from halfsplit_api.operations.maintenance.cobblestone import Encryptor, WrongKey, decrypt

MAGIC = b"Halfsplit backup 1\n"
_SALT_BYTES = 16


def _key(passphrase: str, salt: bytes) -> bytes:
    typed = unicodedata.normalize("NFC", passphrase).encode(errors="surrogateescape")
    return hash_secret_raw(
        typed, salt, time_cost=3, memory_cost=2**16, parallelism=4, hash_len=32, type=Type.ID
    )


def write_records(file: IO[bytes], passphrase: str, records: Iterable[object]) -> None:
    salt = os.urandom(_SALT_BYTES)
    file.write(MAGIC + salt)
    encryptor = Encryptor(file, _key(passphrase, salt), MAGIC)
    with gzip.GzipFile(fileobj=encryptor, mode="wb", compresslevel=1) as packed:
        for record in records:
            packed.write(json.dumps(record).encode() + b"\n")
    encryptor.seal_chunk()


class Archive:
    def __init__(self, path: Path, passphrase: str) -> None:
        """Reads the whole file once, so that a damaged one is refused before anything changes."""
        self._path = path
        with path.open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                raise CannotStart(f"{path} is not a backup that this Halfsplit can read.")
            if len(salt := file.read(_SALT_BYTES)) < _SALT_BYTES:
                raise self._damaged()
        self._key = _key(passphrase, salt)
        for _ in self._chunks():
            pass

    def records(self) -> Iterator[Any]:
        with gzip.GzipFile(fileobj=io.BufferedReader(_Joined(self._chunks())), mode="rb") as lines:
            yield from map(json.loads, lines)

    def _chunks(self) -> Iterator[bytes]:
        with self._path.open("rb") as file:
            file.seek(len(MAGIC) + _SALT_BYTES)
            try:
                yield from decrypt(file, self._key, MAGIC)
            except WrongKey:
                raise CannotStart(
                    f"The passphrase is wrong, or the start of {self._path} is damaged."
                ) from None
            except InvalidTag:
                raise self._damaged() from None

    def _damaged(self) -> CannotStart:
        return CannotStart(f"{self._path} is damaged or cut short.")


class _Joined(io.RawIOBase):
    """Chunks as one readable file."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._current = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (count := self._current.readinto(buffer)):
            if (chunk := next(self._chunks, None)) is None:
                break
            self._current = io.BytesIO(chunk)
        return count
