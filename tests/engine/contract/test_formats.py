import json

import pytest

from halfsplit_engine.contract import formats
from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.definitions import Definition, hash_of


class Inner(Schema):
    metres: float


class Outer(Schema):
    name: str
    inner: Inner | None = None


class Empty(Schema):
    pass


formats.holds(Outer, Inner, "inner")


@formats.upgrader(Outer, to=2)
def _renamed(outer):
    outer["name"] = outer.pop("title")


@formats.upgrader(Inner, to=2, instruments=["ruler"])
def _in_metres(inner):
    inner["metres"] /= 100


def test_a_document_without_a_number_is_upgraded_with_what_it_holds():
    stored = {"title": "old", "inner": {"metres": 150}}
    assert formats.read(Outer, stored, "ruler") == Outer(name="old", inner=Inner(metres=1.5))
    assert formats.read(Outer, json.dumps(stored), "other").inner.metres == 150
    assert stored == {"title": "old", "inner": {"metres": 150}}


@pytest.mark.parametrize("store", [formats.write, formats.text, formats.stamped])
@pytest.mark.parametrize(
    "value", [Outer(name="new", inner=Inner(metres=1.5)), Outer(name="x" * 300_000), Empty()]
)
def test_todays_document_is_read_as_it_was_written(store, value):
    assert formats.read(type(value), store(value), "ruler") == value


def test_a_later_releases_document_is_refused_and_never_misread():
    with pytest.raises(formats.NewerFormat):
        formats.read(Outer, {formats.STAMP: formats.FORMAT + 1, "name": "later"})


def test_a_definitions_hash_is_of_its_stored_bytes():
    definition = Definition(instrument="x", version="1", form="a", content={"b": 1, "a": [2]})
    assert definition.content_hash() == hash_of(definition.stored())
    assert formats.read(Definition, definition.stored()) == definition
