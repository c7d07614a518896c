"""One instrument's scores over time, as a section."""

from collections.abc import Collection, Iterator
from datetime import tzinfo
from math import hypot, sqrt

from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.change import Comparison, Occasion
from halfsplit_engine.contract.rounding import decimals_of
from halfsplit_reporting import instruments
from halfsplit_reporting.blocks import chart, figures, notice, table, text
from halfsplit_reporting.comparison import figures as shown
from halfsplit_reporting.comparison.norms import OTHER_EQUIPMENT
from halfsplit_reporting.comparison.plots import Visit, over_time
from halfsplit_reporting.heading import time_zone, title_of
from halfsplit_reporting.report import wording_for
from halfsplit_reporting.schemas import Block, Cell, HistoryRequest, Section, Series


def change_sections(request: HistoryRequest, shows_items: bool = True) -> list[Section]:
    zone = time_zone(request.time_zone)
    return [
        Account(series, request.language, zone).section(shows_items)
        for series in request.series
        if series.comparisons
    ]


class Account:
    def __init__(self, series: Series, language: Language, zone: tzinfo) -> None:
        self.series, self.zone = series, zone
        self.say = wording_for(language, series.engine_instrument)
        self.occasions = {each.session_id: each for each in series.occasions}
        self.of_speed = series.of_speed

    def latest_among(self, session_ids: Collection[str]) -> Comparison | None:
        """The last of these sessions that is compared, with the one nearest before it."""
        own = (each for each in self.series.comparisons if each.later in session_ids)
        return max(own, key=lambda each: self._turns(each)[::-1], default=None)

    def in_brief(self, comparison: Comparison) -> list[str]:
        say, (earlier, later) = self.say, self._pair(comparison)
        sentences = [self._headline(comparison)]
        if comparison.change:
            was, now = (shown.score_and_interval(say, it.score)[0] for it in (earlier, later))
            sentences.append(say("change.scores", was=was, now=now))
        if codes := [code for code in self._warning_codes(comparison) if code != "scale"]:
            names = say.listed(say(f"change.besides.{code}") for code in codes)
            sentences.append(say("change.may_explain", things=names))
        return sentences

    def section(self, shows_items: bool) -> Section:
        say, series = self.say, self.series
        latest = max(series.comparisons, key=lambda each: self._turns(each)[::-1])
        not_proof = [say("change.not_proof")] * (latest.verdict == "within_error")
        blocks = [
            text(self._headline(latest), *not_proof, style="lead"),
            *self._warnings(),
            *self._charts(),
            self._sessions(),
            self._changes(),
            *self._skills(shows_items),
            text(*self._method(), style="small"),
        ]
        topic = "speed" if self.of_speed else "change"
        title = say(
            f"{topic}.title_over_time", instrument=title_of(say, series.title, series.informant)
        )
        name = "-".join(filter(None, [topic, series.instrument, series.informant]))
        return Section(id=name, title=title, blocks=blocks)

    def _pair(self, comparison: Comparison) -> tuple[Occasion, Occasion]:
        return self.occasions[comparison.earlier], self.occasions[comparison.later]

    def _turns(self, comparison: Comparison) -> tuple[int, int]:
        earlier, later = self._pair(comparison)
        return earlier.turn, later.turn

    def _name(self, comparison: Comparison) -> str:
        return "{} → {}".format(*self._turns(comparison))

    def _day(self, occasion: Occasion) -> str:
        return self.say.day(occasion.taken_at.astimezone(self.zone).date())

    def _headline(self, comparison: Comparison) -> str:
        earlier, later = map(self._day, self._pair(comparison))
        corrected = comparison.change is not None and comparison.change.practice is not None
        kind = "corrected" if corrected else "headline"
        found = self.say(f"change.{kind}.{comparison.verdict}", earlier=earlier, later=later)
        return f"{self.say('speed.lead')} {found}" if self.of_speed else found

    def _warning_codes(self, comparison: Comparison) -> list[str]:
        codes: list[str] = [*comparison.differences]
        codes += ["scale"] * (comparison.change is None)
        codes += ["training"] * bool(comparison.training_sessions)
        return codes + ["cautions"] * any(each.score.cautions for each in self._pair(comparison))

    def _warnings(self) -> Iterator[Block]:
        pairs: dict[str, list[str]] = {}
        for comparison in self.series.comparisons:
            for code in self._warning_codes(comparison):
                pairs.setdefault(code, []).append(self._name(comparison))
        for code, names in pairs.items():
            topic = "speed" if self.of_speed and code in OTHER_EQUIPMENT else "change"
            sentence = self.say(f"{topic}.warning.{code}", sessions=", ".join(names))
            yield notice(self.say, code, "caution", sentence)

    def _charts(self) -> Iterator[Block]:
        say, by_scale = self.say, dict[str, list[Occasion]]()
        for occasion in self.series.occasions:
            if occasion.score.usable:
                by_scale.setdefault(occasion.score.scale, []).append(occasion)
        for alike in (each for each in by_scale.values() if len(each) > 1):
            visits = [Visit(each.turn, each.taken_at.timestamp(), each.score) for each in alike]
            values = (shown.score_and_interval(say, each.score)[0] for each in alike)
            alt = "; ".join(f"{self._day(o)}: {v}" for o, v in zip(alike, values, strict=True))
            title, days = shown.measure_name(say, alike[0].score), (alike[0], alike[-1])
            drawn = over_time(visits, title, (self._day(days[0]), self._day(days[1])), alt, say)
            yield chart(say("speed.chart" if self.of_speed else "change.chart"), drawn)

    def _sessions(self) -> Block:
        say = self.say

        def row(occasion: Occasion) -> list[str]:
            form = f"form.{occasion.form}"
            conditions = [
                say(form) if form in say else None,
                occasion.version and say("change.version", number=occasion.version),
                say("change.rescored") if occasion.revision > 1 else None,
                *(say(f"change.device.{kind}") for kind in occasion.devices),
                *(say(f"input.{kind}") for kind in occasion.inputs),
            ]
            score = [say("compared.unusable"), "–"]
            if occasion.score.usable:
                score = shown.score_and_interval(say, occasion.score)
            elif occasion.score.at_most is not None:
                score = [shown.at_most(say, occasion.score), "–"]
            session = say("change.numbered", number=occasion.turn, day=self._day(occasion))
            return [session, *score, ", ".join(each for each in conditions if each)]

        columns = [figures(say("compared.score")), figures(say("compared.interval"))]
        return table(
            say("change.sessions"),
            [say("change.session"), *columns, say("change.conditions")],
            map(row, self.series.occasions),
        )

    def _changes(self) -> Block:
        say, comparisons = self.say, self.series.comparisons
        corrects = any(each.change and each.change.practice is not None for each in comparisons)

        def row(comparison: Comparison) -> list[str]:
            cells = ("–",) * 4
            if change := comparison.change:
                earlier, later = self._pair(comparison)
                cells = shown.change_figures(say, earlier.score, later.score, change)
            verdict = say(f"change.verdict.{comparison.verdict}")
            return [self._name(comparison), verdict, *(cells if corrects else cells[::3])]

        titles = ["change.change", "change.practice", "change.net", "compared.interval"]
        columns = (figures(say(title)) for title in (titles if corrects else titles[::3]))
        return table(
            say("change.changes"),
            [say("change.sessions"), say("change.finding"), *columns],
            map(row, comparisons),
        )

    def _skills(self, shows_items: bool) -> Iterator[Block]:
        say, instrument = self.say, instruments.find(self.series.engine_instrument)
        name = getattr(instrument, "skill_cell", lambda say, key, number: Cell(text=key))
        rows: list[list[str | Cell]] = []
        for comparison, way, key in self._gains_and_losses():
            before, after = (each.score.mastery or {} for each in self._pair(comparison))
            skill = name(say, key, list(after).index(key) + 1)
            skill = skill if shows_items else Cell(text=skill.text)
            chances = say("compared.span", low=say.chance(before[key]), high=say.chance(after[key]))
            rows.append([self._name(comparison), skill, say(f"change.{way}"), chances])
        if rows:
            columns = [say(f"change.{title}") for title in ("sessions", "skill", "finding")]
            yield table(say("change.skills"), [*columns, figures(say("change.chances"))], rows)
        elif self._tracks_skills():
            yield text(say("change.no_skills"))

    def _gains_and_losses(self) -> Iterator[tuple[Comparison, str, str]]:
        """From first to last session, only those that no step between them has shown."""
        starts, told = set[str](), set[tuple[str, str]]()
        for comparison in (each for each in self.series.comparisons if each.change):
            spans_others = comparison.earlier in starts
            starts.add(comparison.earlier)
            for way in ("gained", "lost"):
                for key in getattr(comparison.change, way):
                    if not (spans_others and (way, key) in told):
                        yield comparison, way, key
                    told.add((way, key))

    def _tracks_skills(self) -> bool:
        return any(c.change and self._pair(c)[1].score.mastery for c in self.series.comparisons)

    def _allowances(self) -> Iterator[str]:
        for comparison in self.series.comparisons:
            if allowance := comparison.change and comparison.change.day_to_day:
                earlier, later = (each.score for each in self._pair(comparison))
                sd = shown.figure(self.say, allowance.sd, decimals_of(later))
                if self.of_speed:
                    sd = self.say.percent(
                        sqrt(2) * allowance.sd / hypot(earlier.value, later.value)
                    )
                basis = "measured" if allowance.measured else "assumed"
                yield self.say(f"change.method.{basis}", sd=sd)

    def _method(self) -> Iterator[str]:
        say, series = self.say, self.series
        changes = [(each, each.change) for each in series.comparisons if each.change]
        plain = dict.fromkeys(change.method for _, change in changes if not change.retest)
        yield from (say(f"change.method.{method}") for method in plain)
        yield from dict.fromkeys(self._allowances())
        if plain:
            yield say("change.method.uncorrected")
        for comparison, change in changes:
            if retest := change.retest:
                yield say(
                    f"change.method.{'retest_spread' if change.practice is None else 'retest'}",
                    sessions=self._name(comparison),
                    name=retest.reference.name,
                    source=retest.reference.source.rstrip("."),
                    n=retest.figures.n,
                )
        outdated = (each.outdated_retest for each in series.comparisons)
        for name in dict.fromkeys(reference.name for reference in outdated if reference):
            yield say("change.outdated_retest", name=name)
        if self._tracks_skills():
            yield say("change.method.skills")
        yield say("change.method.limits")
        if series.not_shown:
            yield say("change.method.not_shown", n=series.not_shown)
