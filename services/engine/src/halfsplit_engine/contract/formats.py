"""Stored documents carry a format number, and are upgraded as they are read.

What is stored is never rewritten. So a change to a stored model, or to an instrument's content,
result or flags, comes with an upgrader that says what an older document means in today's terms.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from copy import deepcopy
from functools import cache, reduce
from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple, TypeVar

from pydantic import BaseModel

from halfsplit_engine.contract import large_json, upgraders
from halfsplit_engine.contract.base import JsonObject

# Raised once in each release that changes any stored document. One without a number has format 1.
FORMAT = 2
STAMP = "_format"

Model = TypeVar("Model", bound=BaseModel)
Upgrade = Callable[[JsonObject], None]

_CURRENT = f'{{"{STAMP}":{FORMAT},'.encode()


class NewerFormat(ValueError):
    """A later release wrote the document."""


class _Upgrader(NamedTuple):
    to: int
    instruments: Collection[str] | None
    upgrade: Upgrade


class _Part(NamedTuple):
    model: type[BaseModel]
    path: tuple[str, ...]


_parts: dict[type[BaseModel], list[_Part]] = defaultdict(list)
_registered: dict[type[BaseModel], list[_Upgrader]] = defaultdict(list)


def upgrader(
    model: type[BaseModel], to: int, instruments: Collection[str] | None = None
) -> Callable[[Upgrade], Upgrade]:
    """Registers a function that changes a document of the format before `to`, in place."""

    def register(upgrade: Upgrade) -> Upgrade:
        _registered[model].append(_Upgrader(to, instruments, upgrade))
        _registered[model].sort(key=lambda each: each.to)
        return upgrade

    return register


def holds(model: type[BaseModel], part: type[BaseModel], *path: str) -> None:
    """Where `model` has a `part` or a list of them at this path, that is upgraded with it."""
    _parts[model].append(_Part(part, path))


@cache
def _register_shipped() -> None:
    for module in iter_modules(upgraders.__path__):
        import_module(f"{upgraders.__name__}.{module.name}")


def stamped(value: BaseModel) -> JsonObject:
    return {STAMP: FORMAT, **value.model_dump(mode="json")}


def write(value: BaseModel) -> bytes:
    fields = value.model_dump_json().encode()[1:]
    return _CURRENT + fields if fields != b"}" else _CURRENT[:-1] + fields


def text(value: BaseModel) -> str:
    return write(value).decode()


def upgraded(
    model: type[BaseModel], document: JsonObject, instrument: str | None = None
) -> JsonObject:
    """Changes `document`. `instrument` is the one that it is about, unless it names that itself."""
    if (stored_as := document.pop(STAMP, 1)) > FORMAT:
        raise NewerFormat(f"A later release stored this {model.__name__}, in format {stored_as}.")
    _register_shipped()
    instrument = instrument or document.get("instrument")
    for to, instruments, upgrade in _registered[model]:
        if to > stored_as and (instruments is None or instrument in instruments):
            upgrade(document)
    for part, path in _parts[model] if stored_as < FORMAT else ():
        found = reduce(lambda outer, name: outer.get(name) or {}, path, document)
        for held in filter(None, found if isinstance(found, list) else [found]):
            held[STAMP] = stored_as
            upgraded(part, held, None if "instrument" in held else instrument)
    return document


def read(
    model: type[Model], stored: bytes | str | JsonObject, instrument: str | None = None
) -> Model:
    if isinstance(stored, dict):
        return model.model_validate(upgraded(model, deepcopy(stored), instrument))
    stored = stored.encode() if isinstance(stored, str) else stored
    if stored.startswith(_CURRENT) and len(stored) < large_json.LARGE_BYTES:
        return model.model_validate_json(b"{" + stored[len(_CURRENT) :])
    return model.model_validate(upgraded(model, large_json.parse(stored), instrument))
