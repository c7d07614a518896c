"""Export columns, read from the types and descriptions of an instrument's schemas."""

from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from halfsplit_engine.contract.export_columns import Kind, Layout, PathStep, Variable
from halfsplit_engine.instruments.plugin import Instrument

_KINDS: dict[Any, Kind] = {bool: "boolean", int: "integer", float: "number", str: "text"}


def _bare(annotation: Any) -> Any:
    """Without None and constraints."""
    if get_origin(annotation) is Annotated:
        return _bare(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        options = [each for each in get_args(annotation) if each is not NoneType]
        return _bare(options[0]) if len(options) == 1 else annotation
    return annotation


def _is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)


def _choices(annotation: Any) -> list[Any]:
    return [*get_args(annotation)] if get_origin(annotation) is Literal else []


def _entry_model(annotation: Any) -> Any:
    """The model that a list or dictionary holds, if it holds models."""
    annotation = _bare(annotation)
    if get_origin(annotation) in (list, dict) and _is_model(entry := get_args(annotation)[-1]):
        return entry
    return None


def _fields(model: type[BaseModel], path: list[PathStep], about: str = "") -> Iterator[Variable]:
    for name, field in model.model_fields.items():
        description = f"{about} {field.description or ''}".strip()
        yield from _variables(field.annotation, [*path, name], description)


def _variables(annotation: Any, path: list[PathStep], about: str) -> Iterator[Variable]:
    annotation = _bare(annotation)
    origin, arguments = get_origin(annotation), get_args(annotation)
    if _is_model(annotation):
        yield from _fields(annotation, path, about)
    elif origin is tuple and ... not in arguments and len(arguments) == 2:
        for at, end in enumerate(("Low", "High")):
            yield from _variables(arguments[at], [*path, at], f"{about} {end} end.")
    elif origin is dict and (keys := _choices(arguments[0])):
        for key in keys:
            yield from _variables(arguments[1], [*path, key], f"{about} For `{key}`.")
    elif entry := _entry_model(annotation):
        if origin is list:
            yield from _labelled_entries(entry, path, about)
    else:
        choices = _choices(annotation)
        kind = _KINDS.get(type(choices[0]) if choices else annotation, "json")
        values = [str(choice) for choice in choices]
        yield Variable(name=_name(path), kind=kind, description=about, values=values, path=path)


def _labelled_entries(
    model: type[BaseModel], path: list[PathStep], about: str
) -> Iterator[Variable]:
    """Entries that begin with one of a few labels go side by side. Other lists fit no row."""
    label, field = next(iter(model.model_fields.items()))
    for value in _choices(field.annotation):
        spread = _fields(model, [*path, (label, value)], f"{about} For `{value}`.")
        yield from (variable for variable in spread if variable.path[-1] != label)


def _name(path: list[PathStep]) -> str:
    def word(step: PathStep) -> str:
        if isinstance(step, int):
            return ("low", "high")[step]
        return step if isinstance(step, str) else step[1]

    return "_".join(map(word, path))


def _lists(model: type[BaseModel]) -> dict[str, list[Variable]]:
    entries = {name: _entry_model(field.annotation) for name, field in model.model_fields.items()}
    return {name: [*_fields(entry, [])] for name, entry in entries.items() if entry}


def layout(instrument: Instrument) -> Layout:
    left_out = {"records", *instrument.breakdowns, *instrument.unexported}
    of_result = [each for each in _fields(instrument.result, []) if each.path[0] not in left_out]
    lists = _lists(instrument.result)
    return Layout(
        instrument=instrument.name,
        prefix=instrument.export_prefix
        or (instrument.name if instrument.family == "test" else instrument.family),
        findings=[each for each in of_result if each.path[0] not in instrument.circumstances],
        circumstances=[each for each in of_result if each.path[0] in instrument.circumstances],
        records=[each for each in _fields(instrument.record, []) if each.path[0] not in left_out],
        record_parts=_lists(instrument.record),
        breakdowns={name: lists[name] for name in instrument.breakdowns},
    )
