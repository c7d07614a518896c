import numpy as np
from halfsplit_engine.instruments.dots.schemas import DotsContent, DotsItem, DotsRecord, DotsResult

from halfsplit_engine.adaptive import Assessment
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Definition, FormInfo, Setup
from halfsplit_engine.contract.errors import Refused, check_choice
from halfsplit_engine.contract.results import Counts, Flag
from halfsplit_engine.contract.scores import Measurement
from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import Outcome, Step, make_item, make_step
from halfsplit_engine.instruments.plugin import (
    Findings,
    Form,
    Instrument,
    Run,
    SimulatedTaker,
    Stage,
)
from halfsplit_engine.instruments.shared.scales import scale_name
from halfsplit_engine.irt.estimation import Answer, Scoring
from halfsplit_engine.irt.items import Logistic
from halfsplit_engine.irt.policies import adaptive_test
from halfsplit_engine.irt.simulation import draw_scores
from halfsplit_engine.irt.stopping import Length

_GRID = 7  # cells a side, each with room for one dot


class DotsRun(Run, Stage):
    """A run of one stage. Instructions and practice would be stages before it."""

    has_tutorial = False

    def __init__(self, form: "DotsForm", seed: int) -> None:
        self.stages = [self]
        self._content = form.content
        self._assessment = Assessment(
            adaptive_test(form.scoring, Length(form.content.length)), seed
        )
        self._records: list[DotsRecord] = []

    def present(self) -> Shown | None:
        if (item := self._assessment.choose()) is None:
            return None
        rng = np.random.default_rng([self._assessment.seed, item, 1])
        counts = rng.permutation([self._content.fewer, self._content.more[item]])
        dots = DotsItem(panels=[_scatter(count, rng) for count in counts])
        return Shown(
            item=make_item(str(item), "test", dots=dots), secret={"key": int(counts.argmax())}
        )

    def judge(self, entry: LoggedStep) -> Outcome:
        if (choice := entry.step.answer("choice", int)) > 1:
            raise Refused("no_such_option", "choice: use 0 for the left panel, 1 for the right.")
        item, correct = int(entry.shown.item.id), choice == entry.shown.secret["key"]
        self._assessment.ask(item)
        self._assessment.observe(Answer(item, int(correct)))
        more, elapsed_ms = self._content.more[item], entry.step.elapsed_ms
        self._records.append(DotsRecord(more=more, correct=correct, elapsed_ms=elapsed_ms))
        return Outcome(verdict="recorded")

    def findings(self) -> Findings:
        ability, records = self._assessment.belief, self._records
        right = sum(record.correct for record in records)
        return Findings(
            Counts(correct=right, incorrect=len(records) - right, unanswered=0),
            DotsResult(
                estimate=ability.estimate, standard_error=ability.standard_error, records=records
            ),
            flags=[] if records else [Flag(code="no_evidence", severity="invalid")],
            score=Measurement(
                measure="logit",
                scale=scale_name(self._content.difficulties),
                value=ability.estimate,
                standard_error=ability.standard_error,
                interval=ability.interval(),
            ),
        )


def _scatter(count: int, rng: np.random.Generator) -> list[tuple[float, float]]:
    cells = np.divmod(rng.choice(_GRID**2, count, replace=False), _GRID)
    across, down = (np.array(cells) + rng.uniform(0.3, 0.7, (2, count))) / _GRID
    return list(zip(across.tolist(), down.tolist(), strict=True))


class DotsTaker(SimulatedTaker):
    def __init__(self, form: "DotsForm", rng: np.random.Generator) -> None:
        self._bank, self._rng, self._ability = form.scoring.bank, rng, rng.normal()

    def respond(self, shown: Shown) -> Step:
        [right] = draw_scores(self._bank, np.array([int(shown.item.id)]), self._ability, self._rng)
        return make_step(1500, choice=shown.secret["key"] if right else 1 - shown.secret["key"])

    def measure(self, findings: Findings) -> dict[str, float]:
        assert isinstance(findings.result, DotsResult)
        return {"error": abs(findings.result.estimate - self._ability)}


class DotsForm(Form):
    def __init__(self, content: DotsContent) -> None:
        self.content = content
        self.scoring = Scoring(Logistic(np.array(content.difficulties), guess=0.5))

    def begin(self, setup: Setup) -> Run:
        check_choice("policy", setup.policy, Dots.policies)
        return DotsRun(self, setup.seed)

    def simulate_taker(self, population: str, rng: np.random.Generator) -> SimulatedTaker:
        return DotsTaker(self, rng)


class Dots(Instrument):
    name = "dots"
    version = "1"
    family = "test"
    forms = (FormInfo(name="standard", min_age=4, item_count=20),)
    policies = ("default",)
    populations = ("typical",)
    record = DotsRecord
    result = DotsResult

    def content(self, form: str) -> JsonObject:
        more = list(range(21, 41))
        difficulties = np.linspace(2, -2, len(more)).tolist()  # made up: nearer counts are harder
        content = DotsContent(fewer=20, more=more, difficulties=difficulties, length=8)
        return content.model_dump(mode="json")

    def compile(self, definition: Definition) -> Form:
        return DotsForm(DotsContent.model_validate(definition.content))


INSTRUMENT = Dots()
