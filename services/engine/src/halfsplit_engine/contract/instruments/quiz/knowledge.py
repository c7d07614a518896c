"""What a quiz adds when it is given as a knowledge space, under the policy `knowledge`."""

from typing import Annotated, Literal

from pydantic import Field

from halfsplit_engine.contract.base import Schema, optional
from halfsplit_engine.contract.instruments.quiz.questions import Code, QuestionId, Skill
from halfsplit_engine.contract.knowledge import KnowledgeMixture, PriorPart

MAX_KNOWLEDGE_QUESTIONS = 500

Rate = Annotated[float, Field(gt=0, lt=1)]
StructureFault = Literal[
    "no_structure",
    "too_many_for_structure",
    "duplicate_code",
    "unknown_prerequisite",
    "prerequisite_cycle",
    "structure_too_wide",
]

STRUCTURE_FAULTS: dict[StructureFault, str] = {
    "no_structure": "A knowledge-space quiz needs questions with prerequisites or skills.",
    "too_many_for_structure": "A knowledge-space quiz takes up to {} questions.",
    "duplicate_code": "Another question also has the code “{}”.",
    "unknown_prerequisite": "No question has the code “{}”, which is among its prerequisites.",
    "prerequisite_cycle": "The prerequisites go round in a circle: {}.",
    "structure_too_wide": "Too many combinations of prerequisites are open at once. Give the "
    "questions fewer prerequisites or skills, or split the bank.",
}


class QuestionLinks(Schema):
    id: QuestionId
    code: Code | None = optional()
    prerequisites: list[Code] | None = optional()
    skills: list[Skill] | None = optional()


class StructureRequest(Schema):
    questions: list[QuestionLinks] = Field(max_length=MAX_KNOWLEDGE_QUESTIONS + 1)


class StructureProblem(Schema):
    code: StructureFault
    question_id: str | None = None
    value: str = ""

    def __str__(self) -> str:
        place = f"Question {self.question_id}: " if self.question_id else ""
        return place + STRUCTURE_FAULTS[self.code].format(self.value)


class StructureReport(Schema):
    problems: list[StructureProblem]


class FittedQuestion(Schema):
    slip: Rate
    guess: Rate
    difficulty: float = Field(description="In the prior.")


class KnowledgeCalibration(Schema):
    questions: dict[QuestionId, FittedQuestion] = Field(description="Others have the defaults.")
    prior: list[PriorPart] = Field(min_length=1, max_length=100)
    mixture: KnowledgeMixture | None = optional("If left out, that of the quiz's rules.")


class MappedQuestion(Schema):
    id: str
    number: int = Field(description="Its place in the bank, from 1.")
    code: str | None
    text: str = Field(description="Its beginning.")
    topic: str | None
    skills: list[str]
    needs: list[str] = Field(description="The ids of the questions just before it.")
    mastered_with: str | None = Field(description="The first question that needs the same skills.")


class KnowledgeSummary(Schema):
    mastered: int = Field(description="The main score, rounded: questions of the whole bank.")
    total: int
    low: int = Field(description="With `high`, the main score's interval: 95%, or 90% in 0.1.")
    high: int
    ready: int = Field(description="Questions that are ready to learn.")
    skills_mastered: list[str]
    skills_to_learn: list[str] = Field(description="What the questions ready to learn still need.")
