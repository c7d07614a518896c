"""The knowledge structure that a bank's prerequisites and skills describe."""

from collections.abc import Sequence

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.knowledge import (
    MAX_KNOWLEDGE_QUESTIONS,
    QuestionLinks,
    StructureProblem,
)
from halfsplit_engine.kst.diagram import Diagram, TooWide
from halfsplit_engine.kst.prerequisites import Cycle, Prerequisites
from halfsplit_engine.kst.relations import space_of
from halfsplit_engine.kst.skill_maps import SkillDiagram
from halfsplit_engine.kst.structure import Booleans


class BadStructure(Refused):
    def __init__(self, *problems: StructureProblem) -> None:
        super().__init__(problems[0].code, str(problems[0]))
        self.problems = list(problems)


def question_space(questions: Sequence[QuestionLinks], kept: Sequence[int]) -> Diagram:
    """Over the `kept` questions. What they need through the others, they still need."""
    if len(questions) > MAX_KNOWLEDGE_QUESTIONS:
        most = str(MAX_KNOWLEDGE_QUESTIONS)
        raise BadStructure(StructureProblem(code="too_many_for_structure", value=most))
    if not any(question.prerequisites or question.skills for question in questions):
        raise BadStructure(StructureProblem(code="no_structure"))
    try:
        required = _prerequisites(questions).required()
        if any(question.skills for question in questions):
            return SkillDiagram(_skill_map(questions, required)[list(kept)])
        return space_of(required[np.ix_(kept, kept)])
    except Cycle as cycle:
        circle = " → ".join(questions[item].code or "" for item in cycle.items)
        first = questions[cycle.items[0]].id
        problem = StructureProblem(code="prerequisite_cycle", question_id=first, value=circle)
        raise BadStructure(problem) from cycle
    except TooWide as wide:
        where = questions[kept[wide.item]].id
        raise BadStructure(StructureProblem(code="structure_too_wide", question_id=where)) from wide


def _prerequisites(questions: Sequence[QuestionLinks]) -> Prerequisites:
    index: dict[str, int] = {}
    problems = [
        StructureProblem(code="duplicate_code", question_id=question.id, value=question.code)
        for item, question in enumerate(questions)
        if question.code and index.setdefault(question.code.casefold(), item) != item
    ]
    problems += [
        StructureProblem(code="unknown_prerequisite", question_id=question.id, value=code)
        for question in questions
        for code in question.prerequisites or ()
        if code.casefold() not in index
    ]
    if problems:
        raise BadStructure(*problems)
    needs = ([index[code.casefold()] for code in q.prerequisites or ()] for q in questions)
    return Prerequisites([[each] for each in needs])


def _skill_map(questions: Sequence[QuestionLinks], required: Booleans) -> Booleans:
    """A question needs its prerequisites' skills too. If it names no other, it has one its own."""
    named = [{skill.casefold() for skill in question.skills or ()} for question in questions]
    columns: dict[str | int, int] = {}
    own = []
    for item, skills in enumerate(named):
        earlier = (named[needed] for needed in np.flatnonzero(required[:, item]) if needed != item)
        added: list[str | int] = [*sorted(skills.difference(*earlier))]
        own.append([columns.setdefault(skill, len(columns)) for skill in added or [item]])
    needs = np.zeros((len(questions), len(columns)), dtype=bool)
    for item, places in enumerate(own):
        needs[np.ix_(required[item], places)] = True
    return needs
