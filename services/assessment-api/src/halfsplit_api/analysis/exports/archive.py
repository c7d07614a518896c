"""A ZIP file that is sent while it is written.

Its directory comes last, so one that was cut short does not open as a whole file.
"""

import io
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile


class Outbox(io.RawIOBase):
    """It cannot seek, so `ZipFile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self._waiting = bytearray()

    def write(self, data: Any) -> int:
        self._waiting += data
        return len(data)

    def take(self) -> bytes:
        taken, self._waiting = bytes(self._waiting), bytearray()
        return taken

    def archive(self) -> ZipFile:
        return ZipFile(self, "w", ZIP_DEFLATED, compresslevel=3)
