"""What a training session shows beside each problem, what it carries on, and what it leaves."""

from typing import Literal

from pydantic import Field, StrictBool

from halfsplit_engine.contract.base import Schema, optional
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.instruments.matrices import Layout
from halfsplit_engine.contract.instruments.quiz.items import QuizFeedback
from halfsplit_engine.contract.instruments.tower import Pegs

TRAINING = "training"
TRAINING_VERSION = "1"
SUCCESSES_TO_LEARN = 2
DEFAULT_LENGTH = 8

Trained = Literal["tower", "matrices", "quiz"]
ProblemEnding = Literal["unaided", "helped", "shown", "left"]
Cue = Literal["start", "unaided", "learned", "helped", "shown", "left", "error", "asked"]
Standing = Literal["known", "learned", "ready", "later"]
Feature = Literal[
    "shape", "shade", "size", "rotation", "line_width", "line_type", "number", "parts", "layout"
]
Pattern = Literal["continues", "same", "run", "diagonal", "step", "and", "or", "xor"]


class HintedMove(Schema):
    bead: str
    to_peg: int
    position: Pegs = Field(description="After the move.")


class TowerHelp(Schema):
    bead: str = Field(description="The one to get to its place first.")
    subgoal: Pegs = Field(description="The goal, up to that bead.")
    moves: list[HintedMove] = Field(description="The first moves of a shortest solution.")


class MatrixRule(Schema):
    feature: Feature
    figure: Literal["outer", "inner"] | None = Field(description="When a cell has two.")
    pattern: Pattern
    along: Literal["row", "column"] | None
    cells: list[int] = Field(description="Those from which the missing piece follows.")


class MatricesHelp(Schema):
    features: list[Feature] = Field(description="What to look at.")
    rules: list[MatrixRule]
    ruled_out: list[int]
    key: int | None = optional("Only in the worked solution.")


class QuizHelp(Schema):
    about: list[str] | None = optional("The question's skills, or its topic.")
    right_options: int | None = optional()
    options_removed: int | None = optional("Wrong ones, which the item no longer has.")
    begins_with: str | None = optional()
    between: list[float] | None = optional("A number below the answer and one above.")
    remarks: list[str] = Field(description="The author's feedback on wrong options just picked.")
    solution: QuizFeedback | None = optional("Only in the worked solution.")


class Coaching(Schema):
    """Comes beside the item's own content. The help is all that has been earned so far."""

    number: int = Field(description="Of the problem in this session, from 1.")
    length: int = Field(description="The session may end sooner.")
    cue: Cue = Field(description="What just happened, for a word of encouragement.")
    hints_left: int = Field(description="At 0, `hint` or an error brings the worked solution.")
    worked: bool = Field(description="This is the worked solution. Leave it with `proceed`.")
    tower: TowerHelp | None = optional()
    matrices: MatricesHelp | None = optional()
    quiz: QuizHelp | None = optional()


class TrainingContent(Schema):
    assessed: Definition

    def definition(self) -> Definition:
        return Definition(
            instrument=TRAINING,
            version=TRAINING_VERSION,
            form=self.assessed.instrument,
            content=self.model_dump(mode="json"),
        )


class Tally(Schema):
    problems: int = Field(default=0, description="Variants of the item that were begun.")
    unaided: int = Field(default=0, description="Those solved at the first try with no hint.")
    streak: int = Field(default=0, description="Unaided since the last error or hint.")
    last_turn: int = Field(default=0, description="Counts problems over the whole plan.")


class PlanProgress(Schema):
    """A session's options. Its result holds the next session's."""

    length: int = Field(default=DEFAULT_LENGTH, ge=1, description="Problems in a session.")
    known: list[str] = Field(default=[], description="What the assessment found `secure`.")
    learned: list[str] = Field(default=[], description="In training, in that order.")
    tallies: dict[str, Tally] = {}


class PlanItem(Schema):
    id: str
    number: int = Field(description="As in the assessment's report.")
    standing: Standing
    start: Pegs | None = optional("Of a tower problem, in the test's colours.")
    moves: int | None = optional("Of a tower problem.")
    layout: Layout | None = optional("Of a matrix.")
    skills: list[str] | None = optional("Of a matrix, leaving out those that its others imply.")
    text: str | None = optional("The beginning of a question.")


class TrainingRecord(Schema):
    id: str = Field(description="The item of which a variant was shown.")
    ending: ProblemEnding = Field(
        description="Solved `unaided`, solved when `helped` by hints, `shown` as a worked "
        "solution, or `left` by a skip or a stop."
    )
    hints_asked: int = Field(description="Requests for help.")
    errors: int = Field(description="Tries that went wrong.")
    learned: bool = Field(description="This problem made the item count as learned.")


class PlanStanding(Schema):
    """A training session's result. It estimates nothing."""

    trained: Trained
    title: str | None = Field(description="Of a quiz.")
    items: list[PlanItem]
    progress: PlanProgress
    records: list[TrainingRecord] = Field(description="This session's problems, in order.")

    def having(self, standing: Standing) -> list[PlanItem]:
        return [item for item in self.items if item.standing == standing]


ITEM_FIELDS = {"training": Coaching}
STEP_FIELDS = {"hint": StrictBool}
