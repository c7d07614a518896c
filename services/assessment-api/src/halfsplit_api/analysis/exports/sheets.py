"""An export's tables, laid out by what each instrument declares."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, groupby, islice, repeat
from operator import attrgetter
from typing import Any
from uuid import UUID

from halfsplit_api.analysis.exports import columns
from halfsplit_api.analysis.exports.columns import SessionColumn
from halfsplit_api.analysis.exports.reading import Exported
from halfsplit_api.analysis.exports.rows import Rows, Tier, flat
from halfsplit_api.analysis.exports.selection import Chosen
from halfsplit_api.catalogue.names import is_bank
from halfsplit_api.delivery.studies.protocol import Protocol
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.export_columns import Layout, PathStep, Variable

_SESSIONS_IN_A_BATCH = 25
_RECORD = Variable(name="record", kind="integer", description="Its place in the session, from 1.")


@dataclass(frozen=True)
class Table:
    topic: str
    description: str
    variables: list[Variable]
    instrument: str | None = None

    @property
    def name(self) -> str:
        return f"{self.instrument}_{self.topic}" if self.instrument else self.topic


@dataclass(frozen=True)
class Group:
    """Tables whose rows are made together, since they share columns."""

    tables: list[Table]
    rows: Callable[[list[Exported]], Iterable[Rows[Tier]]]


def _follow(values: Sequence[Any], path: list[PathStep]) -> Sequence[Any]:
    """None for a field that an older result lacks."""
    for at, step in enumerate(path):
        if isinstance(step, tuple):
            name, wanted = step
            values = [next((e for e in it or () if e[name] == wanted), None) for it in values]
        elif isinstance(step, int):
            values = [None if it is None else it[step] for it in values]
        else:
            present = values if at == 0 else [it or {} for it in values]
            values = [*map(dict.get, present, repeat(step))]
    return values


def _columns(variables: list[Variable], sources: list[JsonObject]) -> list[Sequence[Any]]:
    return [_follow(sources, each.path) for each in variables]


def _read(of_session: list[SessionColumn], batch: list[Exported]) -> list[Sequence[Any]]:
    return [[*map(each.read, batch)] for each in of_session]


def _numbered(variables: list[Variable], lists: list[list[JsonObject]]) -> Tier:
    """The entries of all the lists, each after its place in its own."""
    places = [*chain.from_iterable(range(1, len(each) + 1) for each in lists)]
    return Tier([_RECORD, *variables], [places, *_columns(variables, [*chain(*lists)])])


def fields_used(layout: Layout) -> set[str]:
    """Those of a result. The rest, such as the drawings of matrices, can be most of it."""
    firsts = (str(each.path[0]) for each in (*layout.findings, *layout.circumstances))
    return {"records", *layout.breakdowns, *firsts}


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


def _scores(layouts: list[Layout], shared: list[SessionColumn]) -> Group:
    prefixes = {layout.instrument: layout.prefix for layout in layouts}
    distinct = {layout.prefix: layout for layout in layouts}.values()
    variables = _variables(shared)
    for layout in distinct:
        findings = [
            each.model_copy(update={"description": f"{each.description} Empty unless `valid`."})
            for each in layout.findings
        ]
        variables += _renamed([*findings, *layout.circumstances], layout.prefix)

    def rows(batch: list[Exported]) -> Iterator[Rows[Tier]]:
        cells = _read(shared, batch)
        for layout in distinct:
            results = [
                it.outcome.result if it.outcome and prefixes[it.kind] == layout.prefix else {}
                for it in batch
            ]
            pairs = zip(results, batch, strict=True)
            cells += _columns(
                layout.findings, [r if s.validity == "valid" else {} for r, s in pairs]
            )
            cells += _columns(layout.circumstances, results)
        yield Rows(len(batch), [Tier(variables, cells)], [])

    return Group([Table("scores", "One row a session.", variables)], rows)


def _long_tables(layout: Layout, keys: list[SessionColumn]) -> list[Table]:
    def table(topic: str, about: str, own: list[Variable]) -> Table:
        return Table(topic, about, [*_variables(keys), *own], layout.instrument)

    def parts(field: str, own: list[Variable]) -> Table:
        name = field.removesuffix("s")
        place = Variable(name=name, kind="integer", description="Its place in the record, from 1.")
        about = f"One row a {name}, after the columns of its record."
        return table(field, about, [_RECORD, *layout.records, place, *_renamed(own, name)])

    about = "One row a test trial or item, in the order given."
    return [
        table("trials", about, [_RECORD, *layout.records]),
        *(parts(*each) for each in layout.record_parts.items()),
        *(
            table(field, f"One row for each of a session's {field}.", own)
            for field, own in layout.breakdowns.items()
        ),
    ]


def _long_rows(
    layout: Layout, keys: list[SessionColumn], batch: list[Exported]
) -> Iterator[Rows[Tier]]:
    """In the order of `_long_tables`."""
    batch = [it for it in batch if it.kind == layout.instrument and it.outcome]
    results = [it.outcome.result for it in batch if it.outcome]
    records = [result["records"] for result in results]
    of_session, of_record = (
        Tier(_variables(keys), _read(keys, batch)),
        _numbered(layout.records, records),
    )
    counts = [*map(len, records)]
    yield Rows(sum(counts), [of_session, of_record], [counts])
    for field, own in layout.record_parts.items():
        parts = [record.get(field) or [] for record in chain(*records)]
        in_records = [*map(len, parts)]
        in_sessions = [*map(sum, map(islice, repeat(iter(in_records)), counts))]
        tiers = [of_session, of_record, _numbered(own, parts)]
        yield Rows(sum(in_records), tiers, [in_sessions, in_records])
    for field, own in layout.breakdowns.items():
        lists = [result[field] for result in results]
        entries = [*chain(*lists)]
        tiers = [of_session, Tier(own, _columns(own, entries))]
        yield Rows(len(entries), tiers, [[*map(len, lists)]])


def _slot_names(protocol: Protocol, visit: int) -> Iterator[str]:
    """In the protocol's order: `cpt_v1`, and `cpt_v1_2` for a second one in that visit."""
    seen: Counter[str] = Counter()
    for instrument in (task.instrument for task in protocol.visits[visit - 1].battery):
        kind, _, bank = instrument.partition("-")  # SPSS allows a name 64 letters
        short = f"{kind}_{bank[:8]}" if is_bank(instrument) else instrument.replace("-", "_")
        name = f"{short}_v{visit}"
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}_{seen[name]}"


def _slot_taken(protocol: Protocol, schedule: int, visit: int, position: int) -> str:
    """Whatever the schedule's order, a name stands for one form and one set of options, such as a
    parent's answers. Tasks that are alike in those take their names in the order given."""
    *before, taken = protocol.batteries(schedule)[visit - 1][:position]
    what = attrgetter("instrument", "form", "options")
    planned = zip(_slot_names(protocol, visit), protocol.visits[visit - 1].battery, strict=True)
    names = [name for name, task in planned if what(task) == what(taken)]
    return names[sum(what(task) == what(taken) for task in before)]


def _participants(protocol: Protocol) -> Group:
    person = [columns.CODE, *columns.ENROLMENT, *columns.PERSON]
    of_task = [columns.POLICY, columns.VALIDITY, *columns.SCORE]
    slots = [name for at in range(len(protocol.visits)) for name in _slot_names(protocol, at + 1)]
    slot_of = cache(partial(_slot_taken, protocol))

    def rows(batch: list[Exported]) -> Iterator[list[Any]]:
        for _, group in groupby(batch, lambda session: session.row["test_taker_id"]):
            theirs = list(group)
            taken = {
                slot_of(each.row["schedule"], each.row["visit"], each.row["position"]): each
                for each in theirs
            }
            yield [each.read(theirs[0]) for each in person] + [
                each.read(taken[slot]) if slot in taken else None
                for slot in slots
                for each in of_task
            ]

    by_slot = (each for slot in slots for each in _renamed(_variables(of_task), slot))
    about = "One row a participant who has begun, with each visit's scores side by side."
    table = Table("participants", about, [*_variables(person), *by_slot])
    return Group([table], lambda batch: [flat(table.variables, rows(batch))])


def plan(chosen: list[Chosen], layouts: list[Layout], protocol: Protocol | None) -> list[Group]:
    kinds = {each.kind for each in chosen}
    present = [layout for layout in layouts if layout.instrument in kinds]
    place = [*columns.ENROLMENT, *columns.PLACE] if protocol else []
    keys = [columns.SESSION, columns.CODE, *place, *columns.TEST]
    details = [*columns.DETAILS, *([columns.CONSENT] * bool(protocol))]
    details += columns.OF_TASKS if any(layout.prefix == "task" for layout in present) else []
    return [
        _scores(present, [*keys, *details]),
        *([_participants(protocol)] if protocol else []),
        *(Group(_long_tables(it, keys), partial(_long_rows, it, keys)) for it in present),
    ]
