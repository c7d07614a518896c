"""Argon2id hashes, made off the event loop."""

import asyncio
import unicodedata
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

hasher = PasswordHasher()

# A hash takes 64 MB and a core, so a crowd signing in must not starve the tests in progress.
_workers = ThreadPoolExecutor(max_workers=2, thread_name_prefix="passwords")


def _encode(password: str) -> bytes:
    """Keyboards differ in how they compose accented letters."""
    return unicodedata.normalize("NFKC", password).encode()


async def hash_password(password: str) -> str:
    return await asyncio.wrap_future(_workers.submit(hasher.hash, _encode(password)))


async def password_matches(stored_hash: str | None, password: str) -> bool:
    if stored_hash is None:
        await hash_password(password)  # An unknown account takes as long as a known one.
        return False
    try:
        return await asyncio.wrap_future(
            _workers.submit(hasher.verify, stored_hash, _encode(password))
        )
    except VerificationError:
        return False
