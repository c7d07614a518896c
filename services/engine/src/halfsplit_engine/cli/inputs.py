"""Reading the files that commands are given."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from halfsplit_engine.contract.errors import Refused

if TYPE_CHECKING:
    from halfsplit_engine.calibration.fit import Fit
    from halfsplit_engine.files.structures.named import NamedStructure

Content = TypeVar("Content")

STRUCTURE_HELP = "States, prerequisites or a skill map, as CSV, XLSX, matrix, KST or SRBT."


def read_file(path: Path, reader: Callable[[bytes], Content]) -> Content:
    """A refusal names the file, since a command may have several."""
    try:
        return reader(path.read_bytes())
    except Refused as refusal:
        raise Refused(refusal.code, f"{path}: {refusal}") from refusal


def structure_in(path: Path) -> "NamedStructure":
    from halfsplit_engine.files.structures import read_structure

    return read_file(path, lambda data: read_structure(data, path.name))


def fit_in(path: Path) -> "Fit":
    from pydantic import ValidationError

    from halfsplit_engine.calibration.fit import Fit
    from halfsplit_engine.kit.encodings import decode_text

    try:
        return Fit.model_validate_json(decode_text(path.read_bytes()))
    except ValidationError as error:
        raise Refused("bad_option", f"{path} is not the output of `calibrate --json`.") from error
