"""What a tablet takes with it. No session exists until its log comes back."""

import base64
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff, holder_of, on_behalf_of
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import TestTaker
from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, Forbidden
from halfsplit_api.catalogue import in_use
from halfsplit_api.catalogue.banks import pictures
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.names import is_bank
from halfsplit_api.delivery.batteries import giving, saved, sittings
from halfsplit_api.delivery.batteries.offline import sealing, tablets
from halfsplit_api.delivery.batteries.offline.schemas import (
    BlankRequest,
    KitRequest,
    OfflineDefinition,
    OfflineKit,
    OfflinePlace,
    OfflineTest,
    StandbyRequest,
)
from halfsplit_api.delivery.batteries.offline.sealing import Voucher
from halfsplit_api.delivery.batteries.offline.tablets import Preparation
from halfsplit_api.delivery.batteries.schemas import PlannedTest
from halfsplit_api.delivery.batteries.stored import SittingRecord, StoredSitting
from halfsplit_api.delivery.batteries.tables import sitting_slots
from halfsplit_api.sessions import creation, steps
from halfsplit_api.sessions.schemas import ADULT_GUIDE_FROM, Presentation
from halfsplit_api.sessions.stored import item_for_device
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.definitions import Definition, FormInfo
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.instruments.quiz.rich import media_in

MAX_PICTURE_BYTES = 40 * 2**20  # of one questionnaire

# A quiz's keys would be on the device, and training is for use at home.
_ONLINE_ONLY = ("quiz", "training")


@dataclass
class _Packing:
    """One person's tests, as they are gathered."""

    context: Context
    tablet: Preparation
    examiner_id: UUID
    test_taker_id: UUID
    known: list[str]
    tests: list[OfflineTest] = field(default_factory=list)
    definitions: dict[str, OfflineDefinition] = field(default_factory=dict)

    async def takes(self, name: str, definition: Definition) -> bool:
        """Packs the definition, unless it needs the server."""
        # A blueprint's solver is SciPy's.
        has_blueprint = definition.content.get("settings", {}).get("blueprint")
        if definition.instrument in _ONLINE_ONLY or has_blueprint:
            return False
        if name in self.known or name in self.definitions:
            return True
        ids = set[str]()
        if definition.instrument == "questionnaire":
            ids = {it.id for it in media_in(QuizContent.model_validate(definition.content))}
        if sum((await pictures.sizes(self.context, self.tablet, ids)).values()) > MAX_PICTURE_BYTES:
            return False
        addresses = {
            it.id: f"data:{it.media_type};base64,{base64.b64encode(it.data).decode()}"
            for it in (await pictures.load(self.context, self.tablet, ids)).values()
        }
        stored = definition.stored().decode()
        self.definitions[name] = OfflineDefinition(stored=stored, pictures=addresses)
        return True

    def voucher(self, **facts: Any) -> Voucher:
        return Voucher(
            tablet_id=self.tablet.id,
            organisation_id=self.tablet.organisation_id,
            examiner_id=self.examiner_id,
            test_taker_id=self.test_taker_id,
            **facts,
        )

    def add(self, voucher: Voucher, ages: FormInfo | None = None, **standing: Any) -> None:
        self.tests.append(
            OfflineTest(
                **voucher.model_dump(include={"key", "session_id", "definition_hash"}),
                min_age=ages.min_age if ages else 0,
                max_age=ages.max_age if ages else None,
                title=voucher.pinned.title,
                voucher=sealing.signed(self.context.keys, voucher),
                setup=formats.text(voucher.pinned.setup),
                **standing,
            )
        )

    async def add_unbegun(
        self,
        sitting_id: UUID,
        plan: SittingRecord,
        test: PlannedTest,
        taker: TestTaker | None,
        blank_form: FormInfo | None = None,
        ages: FormInfo | None = None,
    ) -> None:
        context, choices = self.context, test.choices(plan.language)
        if blank_form:
            choices = choices.model_copy(update={"form": blank_form.name})
        prepared = await creation.plan(context, self.tablet, taker, choices)
        offer, prepared = prepared.offer, prepared.pinning(accommodations=plan.accommodations)
        definition = await creation.Unbegun(context, offer).definition()
        if not await self.takes(offer.definition_hash, definition):
            return
        async with context.database.write_aside() as connection:  # An upgrade may replace it.
            await instruments.keep_offered(context, connection, offer)
        voucher = self.voucher(
            session_id=uuid4(),
            not_before=context.now(),
            instrument=test.instrument,
            form=offer.form,
            definition_hash=offer.definition_hash,
            pinned=prepared.pinned,
            sitting_id=sitting_id,
            sitting=plan,
            key=test.key,
            blank_form=blank_form,
        )
        assert prepared.state.pending
        first = item_for_device(test.instrument, offer.form, prepared.pinned, prepared.state)
        shown = formats.text(prepared.state.pending)
        self.add(voucher, ages, history=[], shown=shown, next=first, server_ms=0)

    async def about(self, taker: TestTaker | None) -> dict[str, Any]:
        """A colleague's test may run on this tablet, whose PIN is not to show whose it was."""
        owner = await on_behalf_of(self.context, self.tablet.row["created_by"])
        if await tablets.hidden_among(self.context, owner, [self.test_taker_id]):
            taker = None
        return {
            "test_taker_id": self.test_taker_id,
            "code": taker and taker.code,
            "age_years": taker and taker.age_years,
            "tests": self.tests,
            "definitions": self.definitions,
        }

    async def place(
        self, sitting_id: UUID, plan: SittingRecord, taker: TestTaker | None, tests_ended: int
    ) -> OfflinePlace:
        packed = {test.key for test in self.tests}
        listed = await giving.listed(self.context, self.tablet, plan.waiting)
        return OfflinePlace(
            **await self.about(taker),
            sitting_id=sitting_id,
            language=plan.language,
            presentation=Presentation.of(taker.age_years if taker else None, plan.accommodations),
            adult_guide_from=ADULT_GUIDE_FROM,
            rest_seconds=plan.rest_seconds,
            tests_ended=tests_ended,
            waiting=[test for test in listed if test.key in packed],
            online_only=[test for test in listed if test.key not in packed],
        )


async def _of_sitting(
    tablet: Preparation, examiner_id: UUID, sitting: StoredSitting, known: list[str]
) -> OfflinePlace:
    context = sitting.context
    sittings.check_open(sitting)
    taker = await test_takers.find(context, tablet, sitting.row["test_taker_id"])
    # Without the referral question and the examiner's texts.
    kept = {"language", "accommodations", "rest_seconds", "waiting", "last_key"}
    plan = SittingRecord(**sitting.record.model_dump(include=kept))
    packing = _Packing(context, tablet, examiner_id, taker.id, known)
    for test in plan.waiting:
        await packing.add_unbegun(sitting.id, plan, test, taker)
    return await packing.place(sitting.id, plan, taker, sitting.row["tests_given"])


async def for_sitting(
    context: Context, caller: Staff, tablet_id: UUID, sitting_id: UUID, wanted: KitRequest
) -> OfflinePlace:
    tablet = await tablets.own(context, caller, tablet_id)
    sitting = await StoredSitting.find(context, caller, sitting_id)
    place = await _of_sitting(tablet, caller.id, sitting, wanted.known)
    await record_alone(context, caller, "sitting.prepare", sitting_id, tablet=str(tablet_id))
    return place


async def blank(
    context: Context, caller: Staff, tablet_id: UUID, wanted: BlankRequest
) -> OfflinePlace:
    tablet = await tablets.own(context, caller, tablet_id)
    await saved.try_out(context, caller, wanted.tests)
    plan = SittingRecord.planning(
        wanted.tests, language=wanted.language or caller.language, rest_seconds=wanted.rest_seconds
    )
    forms = {info.name: info.forms for info in await in_use.instruments(context, caller)}
    packing, sitting_id = _Packing(context, tablet, caller.id, uuid4(), wanted.known), uuid4()
    for test in plan.waiting:
        if is_bank(test.instrument):
            await packing.add_unbegun(sitting_id, plan, test, None)
            continue
        for form in forms[test.instrument]:
            if test.form in (None, form.name):
                ages = None if test.form else form
                await packing.add_unbegun(sitting_id, plan, test, None, form, ages)
    await record_alone(context, caller, "tablet.blank_place", tablet_id)
    return await packing.place(sitting_id, plan, None, 0)


def _needs_the_server() -> Forbidden:
    return Forbidden("Only an examiner's test can go on offline, and no quiz.")


async def standby_sitting(
    context: Context, tablet: Preparation, wanted: StandbyRequest
) -> OfflinePlace:
    tablet.check_ready()
    sitter = await giving.sitter_with(context, wanted.token)
    sitting = await StoredSitting.find(context, tablet, sitter.sitting_id)
    if sitting.record.at_home:
        raise _needs_the_server()
    place = await _of_sitting(
        tablet, await giving.examiner_of(context, sitter), sitting, wanted.known
    )
    await record_alone(context, tablet, "sitting.prepare", sitting.id)
    return place


async def standby_session(
    context: Context, tablet: Preparation, wanted: StandbyRequest
) -> OfflineKit:
    tablet.check_ready()
    claims = tokens.verify(context, wanted.token, "session")
    session = await steps.read(context, holder_of(context, claims), UUID(claims["sub"]))
    row, pinned, state = session.row, session.pinned, session.state
    is_attended = row["created_by"] and row["test_taker_id"] and pinned.device_may_skip
    if row["organisation_id"] != tablet.organisation_id or not is_attended or session.timer:
        raise _needs_the_server()
    packing = _Packing(context, tablet, row["created_by"], row["test_taker_id"], wanted.known)
    if session.kind in _ONLINE_ONLY or not await packing.takes(
        row["definition_hash"], await session.definition()
    ):
        raise _needs_the_server()
    if state.pending is None:
        raise ApiError(409, "session_ended", "The session has ended.", seq=session.seq)
    slot = await context.database.first(select(sitting_slots).filter_by(session_id=session.id))
    voucher = packing.voucher(
        **{name: row[name] for name in ("instrument", "form", "definition_hash")},
        session_id=session.id,
        not_before=row["created_at"],
        pinned=pinned,
        sitting_id=slot["sitting_id"] if slot else None,
    )
    packing.add(
        voucher,
        history=[formats.text(entry) for entry in await session.history()],
        shown=formats.text(state.pending),
        next=session.next_item(session.seq, state),
        server_ms=(await session.time_taken())[0],
    )
    await record_alone(context, tablet, "session.prepare", session.id)
    taker = await test_takers.find(context, tablet, row["test_taker_id"])
    return OfflineKit(**await packing.about(taker), sitting_id=voucher.sitting_id)
