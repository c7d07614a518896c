"""The parts that a calibration job is given."""

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from uuid import UUID

from sqlalchemy import select

from halfsplit_api.analysis.calibrations.schemas import PeopleTally
from halfsplit_api.analysis.calibrations.selection import Selector
from halfsplit_api.analysis.calibrations.tables import uploads
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_engine.contract.calibration import SessionLog
from halfsplit_engine.contract.jobs import MAX_JOB_BYTES, CalibrationTerms, Part

Grouping = Callable[[list[UUID]], Awaitable[dict[UUID, str | None]]]

_ROOM = MAX_JOB_BYTES - 2**21  # The rest is for the terms and each part's head.


@dataclass
class Inputs:
    context: Context
    current_hash: str
    model: str | None = None
    _definitions: dict[str, Part] = field(default_factory=dict)
    _answers: list[Part] = field(default_factory=list)
    _size: int = 0

    def parts(self) -> list[Part]:
        terms = CalibrationTerms(
            definition_hashes=list(self._definitions),
            model=self.model,
            today=self.context.now().date(),
        )
        first = Part("terms", terms.model_dump_json().encode())
        return [first, *self._definitions.values(), *self._answers]

    async def _begin(self) -> None:
        current = self._definitions[self.current_hash] = await self._definition(self.current_hash)
        self._size = len(current.data)

    async def gather(
        self,
        sessions: Selector,
        on_share: Callable[[float], None],
        group_of: Grouping | None = None,
    ) -> PeopleTally:
        await self._begin()
        people, total = await sessions.people()
        groups, counts = await group_of(people) if group_of else {}, Counter[str]()
        async for person, chosen in sessions.choose(people):
            group = groups.get(person)
            if isinstance(chosen, SessionLog) and not await self._add_session(chosen, group):
                break
            counts["used" if isinstance(chosen, SessionLog) else chosen] += 1
            on_share(counts.total() / len(people))
        return PeopleTally(**counts, over_limit=total - counts.total())

    async def _definition(self, content_hash: str) -> Part:
        column, keys = definitions.c.definition, self.context.keys
        query = select(column).where(definitions.c.hash == content_hash)
        [row] = await self.context.database.all(query)
        data = await in_background(keys.open_bytes, column, content_hash, row["definition"])
        return Part("definition", data)

    async def add_file(self, own_id: UUID) -> None:
        await self._begin()
        column = uploads.c.file
        query = select(column).where(uploads.c.calibration_id == own_id)
        if (row := await self.context.database.first(query)) is None:
            raise ApiError(409, "cancelled", "The file was dropped when the job was cancelled.")
        file = await in_background(self.context.keys.open_bytes, column, own_id, row["file"])
        self._answers.append(Part("file", file))

    async def _add_session(self, chosen: SessionLog, group: str | None) -> bool:
        """False if there is no room for it."""
        given = chosen.definition_hash or self.current_hash
        named = {"definition_hash": None if given == self.current_hash else given, "group": group}
        log = await in_background(
            lambda: chosen.model_copy(update=named).model_dump_json().encode()
        )
        lacking = {} if given in self._definitions else {given: await self._definition(given)}
        self._size += len(log) + sum(len(part.data) for part in lacking.values())
        if self._size > _ROOM:
            return False
        self._definitions |= lacking
        self._answers.append(Part("session", log))
        return True
