"""A battery: tests that one person takes in turn from one link, at a study's visit or a sitting."""

from abc import abstractmethod

from pydantic import Field, StrictBool

from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import TestTaker
from halfsplit_api.base.fields import Name
from halfsplit_api.catalogue.names import is_bank
from halfsplit_api.sessions.creation import Prepared
from halfsplit_api.sessions.schemas import Options, SessionChoices
from halfsplit_api.sessions.slots import Series, Slot
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.definitions import InstrumentInfo

MAX_TASKS = 12


class BatteryTask(Schema):
    instrument: Name = Field(
        description="A test, a task, or a published quiz or questionnaire.", examples=["cpt"]
    )
    form: Name | None = Field(default=None, description="The form for the age, unless given.")
    policy: Name | None = Field(
        default=None,
        description="The instrument's first, unless given. In a study, `counterbalanced` lets the "
        "schedule choose `fixed` or `adaptive`, and the other when the task next comes up.",
    )
    tutorial: StrictBool = True
    options: Options = {}

    def choices(self, language: Language) -> SessionChoices:
        own = self.model_dump(include=set(BatteryTask.model_fields))
        return SessionChoices(**own, language=language)


def fits_a_battery(info: InstrumentInfo) -> bool:
    """The built-in questionnaires follow a test of their own accord."""
    return info.family in ("test", "task") or is_bank(info.name)


class Battery(Series):
    """Each slot takes the task that is next when it is started."""

    _prepared_for: BatteryTask

    @abstractmethod
    def next_task(self, latest: Slot | None) -> BatteryTask:
        """As of the last `check`, which has refused if there is none."""

    @abstractmethod
    async def prepare_task(self, taker: TestTaker, task: BatteryTask) -> Prepared: ...

    @abstractmethod
    def has_examiner(self) -> bool: ...

    async def prepare(self, latest: Slot | None) -> Prepared:
        self._prepared_for = task = self.next_task(latest)
        taker = await test_takers.find(self.context, self.actor, self.holder)
        prepared = await self.prepare_task(taker, task)
        # A skip may go unscored, which would let someone alone keep only the easy items.
        return prepared.pinning(device_may_skip=self.has_examiner())

    def still_wants(self, latest: Slot | None) -> bool:
        return self.next_task(latest) == self._prepared_for
