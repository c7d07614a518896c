"""Rows that wait on the disk for their table's turn, under a key that is never stored."""

import pickle
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import IO, Any

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from halfsplit_api.analysis.exports.rows import Rows

_NONCE_BYTES = 12


class Spool:
    """Add all rows before taking any."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._cipher, self._numbers = file, AESGCM(AESGCM.generate_key(256)), count()
        self._places = defaultdict[str, list[tuple[bytes, int, int]]](list)

    def add(self, table: str, rows: Rows[Any]) -> None:
        nonce = next(self._numbers).to_bytes(_NONCE_BYTES)
        sealed = self._cipher.encrypt(nonce, zlib.compress(pickle.dumps(rows), 1), None)
        self._places[table].append((nonce, self._file.tell(), len(sealed)))
        self._file.write(sealed)

    def batches(self, table: str) -> Iterator[Rows[Any]]:
        for nonce, start, size in self._places[table]:
            self._file.seek(start)
            packed = self._cipher.decrypt(nonce, self._file.read(size), None)
            yield pickle.loads(zlib.decompress(packed))
