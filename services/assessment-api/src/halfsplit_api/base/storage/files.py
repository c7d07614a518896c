"""Files that must survive a crash."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from halfsplit_api.base.problems import CannotStart

_DRAFT = ".halfsplit-draft-"
_ABANDONED_SECONDS = 3600


def _nameless_file(folder: Path) -> int | None:
    """Where the system has them. One vanishes with its process, however that ends."""
    with suppress(OSError):
        if hasattr(os, "O_TMPFILE") and Path("/proc/self/fd").is_dir():
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o600)
    return None


def _give_name(descriptor: int, path: Path) -> None:
    # Only with a folder's descriptor does `link` follow the link under /proc.
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.link(f"/proc/self/fd/{descriptor}", path.name, dst_dir_fd=folder)
    finally:
        os.close(folder)


def _remove_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(f"{_DRAFT}*"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                draft.unlink()


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """The file is whole or absent after a crash, on the disk at the end, and only its owner's."""
    _remove_abandoned_drafts(path.parent)
    draft = path.parent / f"{_DRAFT}{secrets.token_hex(8)}"
    try:
        if (nameless := _nameless_file(path.parent)) is None:
            draft.touch(mode=0o600)
        with draft.open("wb") if nameless is None else os.fdopen(nameless, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if nameless is not None:
                _give_name(nameless, draft)
        move(draft, path)
    except OSError as error:
        raise CannotStart(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def move(source: Path, destination: Path) -> None:
    source.replace(destination)
    with suppress(PermissionError):  # Windows cannot open a folder
        folder = os.open(destination.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
