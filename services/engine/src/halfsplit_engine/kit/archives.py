"""ZIP files, and the limit on what any file may hold."""

import io
import zipfile
import zlib

from halfsplit_engine.contract.errors import Refused

MAX_UNPACKED_BYTES = 50 * 2**20
MAX_ARCHIVE_MEMBERS = 110_000
ZIP_SIGNATURE = b"PK\x03\x04"
DAMAGED_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


def open_archive(data: bytes) -> zipfile.ZipFile:
    """A ZIP file within the limits. `zipfile` never unpacks past a member's stated size."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except DAMAGED_ARCHIVE as error:
        raise Refused("damaged_file", "This file is damaged. Save or export it again.") from error
    members = archive.infolist()
    if len(members) > MAX_ARCHIVE_MEMBERS:
        raise Refused("file_too_large", f"The archive has over {MAX_ARCHIVE_MEMBERS:,} files.")
    check_size(sum(member.file_size for member in members))
    return archive


def unpacked_size(data: bytes) -> int:
    """Of any file, for judging the work of reading it. A workbook in an archive packs tenfold."""
    try:
        members = open_archive(data).infolist() if data.startswith(ZIP_SIGNATURE) else []
    except Refused:
        members = []
    sizes = (each.file_size * (10 if each.filename.endswith(".xlsx") else 1) for each in members)
    return max(len(data), sum(sizes))


def check_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 2**20
        raise Refused("file_too_large", f"The file holds more than {limit} MB unpacked. Split it.")
