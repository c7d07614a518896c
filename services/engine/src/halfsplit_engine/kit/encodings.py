"""The bytes of a user's file as text."""

from typing import Literal, get_args

import chardet

from halfsplit_engine.contract.errors import Refused

Encoding = Literal[
    "utf-8",
    "utf-16-le",
    "utf-16-be",
    "windows-1250",
    "windows-1251",
    "windows-1252",
    "windows-1253",
    "windows-1254",
    "macroman",
]
# Turkish is taken for Western European unless its ISO name is among them.
_CANDIDATES = (*get_args(Encoding), "ascii", "utf-8-sig", "utf-16", "iso-8859-9")


def encoding_of(data: bytes) -> str | None:
    return chardet.detect(data, include_encodings=_CANDIDATES, max_bytes=len(data) + 1)["encoding"]


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """The text of a file, with every line ending as a line feed."""
    try:
        text = data.decode(encoding or encoding_of(data) or "utf-8")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Refused("not_text", "This file is not readable text. Save it as UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
