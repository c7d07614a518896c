"""What all three audiences' documents are written from, and the parts that they share."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from halfsplit_engine.contract.base import Respondent
from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.contract.change import Comparison
from halfsplit_engine.contract.norms import Standing
from halfsplit_engine.contract.scores import MainScore
from halfsplit_reporting import comparison, instruments
from halfsplit_reporting.blocks import notice, paragraphs, text
from halfsplit_reporting.brief import Brief
from halfsplit_reporting.comparison.change import Account
from halfsplit_reporting.comparison.norms import speed_standing_in, standing_in
from halfsplit_reporting.context import Context
from halfsplit_reporting.heading import age_of, time_zone, title_of
from halfsplit_reporting.report import alert_blocks, wording_for
from halfsplit_reporting.schemas import Block, Document, DocumentRequest, Fact, Section, Series
from halfsplit_reporting.wording import Wording


@dataclass(frozen=True)
class Test:
    context: Context
    instrument_title: str
    occasion: str  # its day or its number, if that is needed to tell it from another
    day: date

    @property
    def title(self) -> str:
        return self._with_occasion(self.instrument_title)

    def _with_occasion(self, name: str) -> str:
        return f"{name} ({self.occasion})" if self.occasion else name

    @property
    def score(self) -> MainScore | None:
        """Only if it is a finding."""
        return self._usable(self.context.request.outcome.score)

    @property
    def speed(self) -> MainScore | None:
        return self._usable(self.context.request.outcome.speed)

    def _usable(self, score: MainScore | None) -> MainScore | None:
        return (
            score if self.context.is_finding and score and score.usable and score.interval else None
        )

    @property
    def standing(self) -> Standing | None:
        return standing_in(self.context)

    @property
    def speed_standing(self) -> Standing | None:
        return speed_standing_in(self.context)

    @property
    def _plug_in(self) -> object:
        return instruments.find(self.context.request.session.instrument)

    @cached_property
    def brief(self) -> Brief:
        write = getattr(self._plug_in, "brief", None)
        # A questionnaire's other scales may be scored where its first is not.
        return write(self.context) if write and self.context.is_finding else Brief()

    @property
    def caveats(self) -> list[str]:
        return list(getattr(self._plug_in, "caveats", lambda context: [])(self.context))

    @property
    def domain(self) -> str:
        """What it measures, as a referrer would call it."""
        return self._called("plain.domain")

    @property
    def everyday_name(self) -> str:
        return self._called("plain.name")

    def _called(self, key: str) -> str:
        """An instrument that a user made has only its title."""
        say = self.context.say
        return self._with_occasion(say(key)) if key in say else self.title


class Case:
    def __init__(self, request: DocumentRequest) -> None:
        self.request, self.sitting = request, request.sitting
        self.language, self.zone = request.history.language, time_zone(request.history.time_zone)
        packages = ["halfsplit_reporting", comparison.__name__, "halfsplit_reporting.documents"]
        self.say = Wording(self.language, packages)
        self.tests = list(self._tests())

    def title_of(
        self, instrument: str, own: str | None, informant: Respondent | None = None
    ) -> str:
        return title_of(wording_for(self.language, instrument), own, informant)

    def _tests(self) -> Iterator[Test]:
        reports, seen = self.request.reports, Counter[str]()
        sessions = [report.session for report in reports]
        titles = [self.title_of(it.instrument, it.title, it.informant) for it in sessions]
        days = [it.session.started_at.astimezone(self.zone).date() for it in reports]
        on_one_day = Counter(zip(titles, days, strict=True))
        for report, title, day in zip(reports, titles, days, strict=True):
            seen[title] += 1
            occasion = self.say.day(day) if titles.count(title) > 1 else ""
            if on_one_day[title, day] > 1:
                occasion = str(seen[title])
            say = wording_for(self.language, report.session.instrument)
            yield Test(Context(report, say), title, occasion, day)

    def changes(self) -> Iterator[tuple[Series, Account, Comparison]]:
        """Of each score here that can be set beside an earlier one."""
        here = {each.session.id for each in self.request.reports}
        for series in self.request.history.series:
            account = Account(series, self.language, self.zone)
            if compared := account.latest_among(here):
                yield series, account, compared

    def section(self, name: str, blocks: list[Block]) -> list[Section]:
        """One section, or none if it would be empty."""
        title = self.say(f"section.{name}")
        return [Section(id=name, title=title, blocks=blocks)] if blocks else []

    def circumstances(self) -> list[Block]:
        say, sitting = self.say, self.sitting
        sentences = [say(f"hand.{sitting.hand}")] if sitting.hand else []
        sentences += [say(f"circumstance.{each}") for each in sitting.circumstances]
        if sitting.not_given:
            titles = say.listed(self.title_of(*test) for test in sitting.not_given)
            sentences.append(say("document.not_given", tests=titles))
        return [*([text(*sentences)] if sentences else []), *paragraphs(sitting.remarks)]

    def _facts(self) -> list[Fact]:
        say, latest = self.say, self.request.reports[-1]
        taker, first, last = latest.taker, self.tests[0].day, self.tests[-1].day
        examiners = dict.fromkeys(each.session.examiner for each in self.request.reports)
        values = {
            "pupil" if taker.is_pupil else "code": taker.code,
            "age": age_of(say, taker),
            "tested": say.day(first) if first == last else f"{say.day(first)} – {say.day(last)}",
            "examiner": say.listed(filter(None, examiners)),
            "organisation": latest.session.organisation,
        }
        if self.request.audience != "family" and taker.years_of_schooling is not None:
            values["schooling"] = say("years", count=taker.years_of_schooling)
        return [Fact(label=say(f"fact.{name}"), value=it) for name, it in values.items() if it]

    def _amendment(self) -> list[Block]:
        say, signature = self.say, self.request.signature
        if signature is None or (old := signature.amends) is None:
            return []
        day = say.day(old.signed_at.astimezone(self.zone).date())
        words = say("document.amends", number=old.number, day=day, signer=old.signer)
        return [notice(say, "amends", "note", words), *paragraphs(signature.reason)]

    def signature(self) -> list[Block]:
        say, signed = self.say, self.request.signature
        if signed is None:
            return [text(say("document.unsigned"))]
        signer = ", ".join(filter(None, [signed.signer, signed.qualification]))
        when = say.moment(signed.signed_at, self.zone)
        return [text(say("document.signed", signer=signer, when=when, number=signed.number))]

    def document(self, title: str, sections: list[Section], limits: list[str]) -> Document:
        ending = [*self.signature(), text(*limits, style="small")]
        # Whether a family hears of a flagged answer, and how, is the clinician's to decide.
        told = self.tests if self.request.audience != "family" else []
        alerts = [block for test in told for block in alert_blocks(test.context, f"{test.title}. ")]
        opening = [*self.section("flagged", alerts), *self.section("amendment", self._amendment())]
        sections = [*opening, *sections, *self.section("signature", ending)]
        return Document(title=title, partial=False, facts=self._facts(), sections=sections)
