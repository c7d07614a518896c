"""A study as the database holds it."""

from dataclasses import dataclass
from typing import Any, Self
from uuid import UUID

from sqlalchemy import RowMapping, Select, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotFound
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.delivery.studies.online_schemas import StoredLink
from halfsplit_api.delivery.studies.pins import Pins
from halfsplit_api.delivery.studies.protocol import Protocol
from halfsplit_api.delivery.studies.tables import participants, studies
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.base import Schema
from halfsplit_engine.kit.cell_types import name_key

MAX_GROUPS = 20


class Enrolment(Schema):
    count: int = 0  # of all who were ever enrolled, whose numbers are not given again
    erased: int = 0
    # By group, in the order in which they came. The empty label is for those without one.
    last_schedules: dict[str, int] = {}
    # By group: what is left of its block, under random allocation. No route shows it.
    blocks: dict[str, list[int]] = {}

    @property
    def present(self) -> int:
        return self.count - self.erased

    @property
    def groups(self) -> list[str]:
        return [label for label in self.last_schedules if label]


def known_spelling(label: str | None, groups: list[str]) -> str | None:
    """Spellings of one name are one group, unless the study already has a group of each."""
    if label is None:
        return None
    alike = [group for group in groups if name_key(group) == name_key(label)]
    same = [group for group in alike if group.casefold() == label.casefold()]
    return (same or alike or [label])[0]


def sealed_group(keys: Keys, participant_id: UUID, label: str | None) -> bytes:
    # Padded, since the length alone would tell one group from another.
    padded = (label or "").encode().ljust(256)
    return keys.seal_bytes(participants.c.group_label, participant_id, padded)


def read_group(keys: Keys, participant_id: UUID, sealed: bytes) -> str | None:
    padded = keys.open_bytes(participants.c.group_label, participant_id, sealed)
    return padded.decode().rstrip() or None


def _query(caller: Actor, study_id: UUID) -> Select[Any]:
    return select(studies).where(studies.c.id == study_id, caller.sees(studies))


@dataclass(frozen=True)
class StoredStudy:
    row: RowMapping
    id: UUID
    protocol: Protocol
    pins: Pins | None  # None until it is frozen
    enrolment: Enrolment
    link: StoredLink | None

    @classmethod
    def open(cls, keys: Keys, row: RowMapping | None) -> Self:
        if row is None:
            raise NotFound("study")
        return cls(
            row,
            row["id"],
            formats.read(Protocol, row["protocol"]),
            row["pins"] and formats.read(Pins, row["pins"]),
            keys.open(studies.c.enrolment, row["id"], row["enrolment"], Enrolment),
            row["link"] and keys.open(studies.c.link, row["id"], row["link"], StoredLink),
        )


async def find_study(context: Context, caller: Actor, study_id: UUID) -> StoredStudy:
    return StoredStudy.open(context.keys, await context.database.first(_query(caller, study_id)))


async def lock_study(
    context: Context, connection: AsyncConnection, caller: Actor, study_id: UUID
) -> StoredStudy:
    """Enrolments and changes to one study take turns."""
    locked = await connection.execute(_query(caller, study_id).with_for_update(key_share=True))
    return StoredStudy.open(context.keys, locked.mappings().first())


async def update_study(
    context: Context, connection: AsyncConnection, study_id: UUID, **values: Any
) -> None:
    if enrolment := values.get("enrolment"):
        values["enrolment"] = context.keys.seal(studies.c.enrolment, study_id, enrolment)
    await connection.execute(studies.update().where(studies.c.id == study_id).values(values))
