"""The bytes of a user's file as text."""

from charset_normalizer import from_bytes

from halfsplit_engine.contract.errors import Refused


def decode_text(data: bytes) -> str:
    """The text of a file, with every line ending as a line feed."""
    encodings = ["utf_8", "utf_16", "cp1252", "cp1251"]
    matches = from_bytes(data, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)
    # Text full of mathematical signs is ranked as noise, below its own garbled cp1252 reading.
    unicode = [m for m in matches if m.bom or "utf_8" in m.could_be_from_charset]
    plausible = unicode or [match for match in matches if match.chaos < 0.2]
    if not plausible or "\0" in (text := str(plausible[0])):
        raise Refused("not_text", "This file is not readable text. Save it as UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
