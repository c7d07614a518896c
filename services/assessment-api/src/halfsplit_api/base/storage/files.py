"""Files that must survive a crash."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from halfsplit_api.base.problems import CannotStart


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """The file is whole or absent after a crash, on the disk at the end, and only its owner's."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            move(draft, path)
    except OSError as error:
        raise CannotStart(f"Cannot write {path}: {error.strerror}.") from error


def move(source: Path, destination: Path) -> None:
    source.replace(destination)
    with suppress(PermissionError):  # Windows cannot open a folder
        folder = os.open(destination.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
