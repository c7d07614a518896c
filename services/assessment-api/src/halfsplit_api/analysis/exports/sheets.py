"""An export's tables, laid out by what each instrument declares."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any
from uuid import UUID

from halfsplit_api.analysis.exports import columns
from halfsplit_api.analysis.exports.columns import SessionColumn
from halfsplit_api.analysis.exports.reading import Exported
from halfsplit_api.analysis.exports.selection import Chosen
from halfsplit_api.catalogue.names import is_bank
from halfsplit_api.delivery.studies.protocol import Protocol
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.export_columns import Layout, PathStep, Variable

Row = list[Any]
Rows = Callable[[list[Exported]], Iterable[Row]]

_SESSIONS_IN_A_BATCH = 25
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_RECORD = Variable(name="record", kind="integer", description="Its place in the session, from 1.")


@dataclass(frozen=True)
class Table:
    topic: str
    description: str
    variables: list[Variable]
    instrument: str | None = None
    make_rows: Rows = lambda _: ()

    @property
    def name(self) -> str:
        return f"{self.instrument}_{self.topic}" if self.instrument else self.topic

    def places(self, *kinds: str) -> list[int]:
        return [at for at, variable in enumerate(self.variables) if variable.kind in kinds]

    def rows(self, batch: list[Exported]) -> list[Row]:
        """Each cell is text, a number or None."""
        rows = list(self.make_rows([it for it in batch if self.instrument in (None, it.kind)]))
        for kind, convert in (("boolean", int), ("json", _to_json)):
            for at in self.places(kind):
                for row in rows:
                    if row[at] is not None:
                        row[at] = convert(row[at])
        return rows


def _follow(value: Any, path: list[PathStep]) -> Any:
    """None for a field that an older result lacks."""
    for step in path:
        if value is None:
            break
        if isinstance(step, tuple):
            value = next((entry for entry in value if entry[step[0]] == step[1]), None)
        else:
            value = value[step] if isinstance(step, int) else value.get(step)
    return value


def _reader(variables: list[Variable]) -> Callable[[JsonObject], Row]:
    """Most cells are plain fields, which are read all at once."""
    names = [str(each.path[0]) if each.path else "" for each in variables]
    deeper = [(at, each.path) for at, each in enumerate(variables) if each.path != [names[at]]]

    def cells(source: JsonObject) -> Row:
        row = [*map(source.get, names)]
        for at, path in deeper:
            row[at] = _follow(source, path)
        return row

    return cells


def _renamed(variables: Iterable[Variable], prefix: str) -> list[Variable]:
    return [each.model_copy(update={"name": f"{prefix}_{each.name}"}) for each in variables]


def _variables(of_session: list[SessionColumn]) -> list[Variable]:
    return [each.variable for each in of_session]


def batches_of(chosen: list[Chosen], of_study: bool) -> list[list[UUID]]:
    """A participant's sessions stay together, since they share a row."""
    batches: list[list[UUID]] = []
    for _, own in groupby(chosen, lambda each: each.person if of_study else each.id):
        if not batches or len(batches[-1]) >= _SESSIONS_IN_A_BATCH:
            batches.append([])
        batches[-1] += (each.id for each in own)
    return batches


def _scores(layouts: list[Layout], shared: list[SessionColumn]) -> Table:
    prefixes = {layout.instrument: layout.prefix for layout in layouts}
    distinct = {layout.prefix: layout for layout in layouts}.values()
    variables = _variables(shared)
    for layout in distinct:
        findings = [
            each.model_copy(update={"description": f"{each.description} Empty unless `valid`."})
            for each in layout.findings
        ]
        variables += _renamed([*findings, *layout.circumstances], layout.prefix)

    readers = [(it.prefix, _reader(it.findings), _reader(it.circumstances)) for it in distinct]

    def row(session: Exported) -> Row:
        cells = [each.read(session) for each in shared]
        for prefix, findings_in, circumstances_in in readers:
            is_own = prefixes[session.kind] == prefix
            result = session.outcome.result if is_own and session.outcome else {}
            cells += findings_in(result if session.validity == "valid" else {})
            cells += circumstances_in(result)
        return cells

    about = "One row a session."
    return Table("scores", about, variables, None, lambda batch: map(row, batch))


def _long_tables(layout: Layout, keys: list[SessionColumn]) -> list[Table]:
    of_record = _reader(layout.records)

    def table(
        topic: str, about: str, own: list[Variable], unfold: Callable[[JsonObject], Iterator[Row]]
    ) -> Table:
        def rows(batch: list[Exported]) -> Iterator[Row]:
            for session in batch:
                first = [each.read(session) for each in keys]
                if session.outcome:
                    yield from (first + rest for rest in unfold(session.outcome.result))

        return Table(topic, about, [*_variables(keys), *own], layout.instrument, rows)

    def records(result: JsonObject) -> Iterator[Row]:
        for number, record in enumerate(result["records"], 1):
            yield [number, *of_record(record)]

    def parts(field: str, own: list[Variable]) -> Table:
        of_part = _reader(own)

        def unfold(result: JsonObject) -> Iterator[Row]:
            for cells, record in zip(records(result), result["records"], strict=True):
                for number, part in enumerate(record.get(field) or (), 1):
                    yield [*cells, number, *of_part(part)]

        name = field.removesuffix("s")
        place = Variable(name=name, kind="integer", description="Its place in the record, from 1.")
        about = f"One row a {name}, after the columns of its record."
        return table(field, about, [_RECORD, *layout.records, place, *_renamed(own, name)], unfold)

    def breakdown(field: str, own: list[Variable]) -> Table:
        about, of_entry = f"One row for each of a session's {field}.", _reader(own)
        return table(field, about, own, lambda result: map(of_entry, result[field]))

    about = "One row a test trial or item, in the order given."
    return [
        table("trials", about, [_RECORD, *layout.records], records),
        *(parts(*each) for each in layout.record_parts.items()),
        *(breakdown(*each) for each in layout.breakdowns.items()),
    ]


def _slot_names(tasks: Iterable[tuple[str, int]]) -> Iterator[str]:
    """Such as `cpt_v1`, and `cpt_v1_2` for a second one in that visit."""
    seen: Counter[str] = Counter()
    for instrument, visit in tasks:
        kind, _, bank = instrument.partition("-")  # SPSS allows a name 64 letters
        short = f"{kind}_{bank[:8]}" if is_bank(instrument) else instrument.replace("-", "_")
        name = f"{short}_v{visit}"
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}_{seen[name]}"


def _participants(protocol: Protocol) -> Table:
    person = [columns.CODE, *columns.ENROLMENT, *columns.PERSON]
    of_task = [columns.POLICY, columns.VALIDITY, *columns.SCORE]
    visits = enumerate(protocol.visits, 1)
    slots = [*_slot_names((task.instrument, n) for n, visit in visits for task in visit.battery)]

    def rows(batch: list[Exported]) -> Iterator[Row]:
        for _, group in groupby(batch, lambda session: session.row["test_taker_id"]):
            theirs = list(group)
            names = _slot_names((each.row["instrument"], each.row["visit"]) for each in theirs)
            taken = dict(zip(names, theirs, strict=True))
            yield [each.read(theirs[0]) for each in person] + [
                each.read(taken[slot]) if slot in taken else None
                for slot in slots
                for each in of_task
            ]

    by_slot = (each for slot in slots for each in _renamed(_variables(of_task), slot))
    about = "One row a participant who has begun, with each visit's scores side by side."
    return Table("participants", about, [*_variables(person), *by_slot], None, rows)


def plan(chosen: list[Chosen], layouts: list[Layout], protocol: Protocol | None) -> list[Table]:
    kinds = {each.kind for each in chosen}
    present = [layout for layout in layouts if layout.instrument in kinds]
    place = [*columns.ENROLMENT, *columns.PLACE] if protocol else []
    keys = [columns.SESSION, columns.CODE, *place, *columns.TEST]
    details = [*columns.DETAILS, *([columns.CONSENT] * bool(protocol))]
    details += columns.OF_TASKS if any(layout.prefix == "task" for layout in present) else []
    return [
        _scores(present, [*keys, *details]),
        *([_participants(protocol)] if protocol else []),
        *(table for layout in present for table in _long_tables(layout, keys)),
    ]
