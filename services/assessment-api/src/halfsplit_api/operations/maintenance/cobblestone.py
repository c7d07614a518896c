"""Cobblestone-256, the chunked encryption of c2sp.org/chunked-encryption, over AES-GCM.

`cryptography` has it too, but only in versions that do not run on Intel Macs, and a backup must
open on any machine. The tests hold this module to that one.
"""

import hmac
import os
from collections.abc import Iterator
from typing import IO

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA512
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand

_LABEL = b"c2sp.org/chunked-encryption@v1+AEAD_AES_256_GCM\0"
_SALT_BYTES, _KEY_BYTES, _NONCE_BYTES, _COMMITMENT_BYTES, _TAG_BYTES = 24, 32, 12, 32, 16
_CHUNK_BYTES = 2**14  # Only the last is shorter, which is how a cut is noticed.


class WrongKey(Exception):
    pass


class _Stream:
    def __init__(self, key: bytes, salt: bytes, context: bytes) -> None:
        length = _KEY_BYTES + _NONCE_BYTES + _COMMITMENT_BYTES
        derived = HKDFExpand(SHA512(), length, _LABEL + salt + context).derive(key)
        self.cipher = AESGCM(derived[:_KEY_BYTES])
        self.commitment = derived[-_COMMITMENT_BYTES:]
        self._base_nonce = int.from_bytes(derived[_KEY_BYTES:-_COMMITMENT_BYTES])
        self._chunks = 0

    def next_nonce(self) -> bytes:
        nonce = self._base_nonce ^ self._chunks
        self._chunks += 1
        return nonce.to_bytes(_NONCE_BYTES)


class Encryptor:
    def __init__(self, file: IO[bytes], key: bytes, context: bytes) -> None:
        salt = os.urandom(_SALT_BYTES)
        self._file, self._stream, self._waiting = file, _Stream(key, salt, context), bytearray()
        file.write(salt + self._stream.commitment)

    def write(self, data: bytes) -> int:
        self._waiting += data
        while len(self._waiting) >= _CHUNK_BYTES:
            self.seal_chunk()
        return len(data)

    def flush(self) -> None:
        """Nothing leaves before its chunk is full."""

    def seal_chunk(self) -> None:
        """Call it once after the last write, to end the stream."""
        chunk = bytes(self._waiting[:_CHUNK_BYTES])
        self._file.write(self._stream.cipher.encrypt(self._stream.next_nonce(), chunk, None))
        del self._waiting[:_CHUNK_BYTES]


def decrypt(file: IO[bytes], key: bytes, context: bytes) -> Iterator[bytes]:
    """Raises `InvalidTag` at a chunk that is changed, moved, cut or missing."""
    stream = _Stream(key, file.read(_SALT_BYTES), context)
    if not hmac.compare_digest(file.read(_COMMITMENT_BYTES), stream.commitment):
        raise WrongKey
    while True:
        sealed = file.read(_CHUNK_BYTES + _TAG_BYTES)
        yield (chunk := stream.cipher.decrypt(stream.next_nonce(), sealed, None))
        if len(chunk) < _CHUNK_BYTES:
            return
