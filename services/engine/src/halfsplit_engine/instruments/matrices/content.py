"""A matrices definition, and the defaults that stand in it until a calibration replaces them."""

from collections.abc import Sequence

from halfsplit_engine.contract.base import JsonObject, Probability, Schema
from halfsplit_engine.contract.instruments.matrices import Layout
from halfsplit_engine.contract.knowledge import (
    GradedItem,
    GradedPart,
    KnowledgeLimits,
    KnowledgeMixture,
    Levels,
    PriorPart,
    SharpPart,
)
from halfsplit_engine.instruments.matrices.skills import SKILLS, skills_of
from halfsplit_engine.instruments.matrices.templates import FORMS, PRACTICE, TEMPLATES

_SLIP = 0.08
# Each form's own range, because the skills of the harder form are learned later.
TYPICAL_LEVEL = {"4-11": 4.0, "12+": 6.0}
# A small child starts with an even pattern, and then a 2x2 with one change of shape or shade.
_OPENING = {"4-11": [["m01", "m02"], ["m06", "m07"]]}


class ItemContent(Schema):
    id: str
    layout: Layout
    skills: list[str]
    slip: Probability
    guess: Probability


class SkillContent(Schema):
    name: str
    needs: list[str]
    difficulty: float


class MatricesLimits(KnowledgeLimits):
    rushed_ms: float  # too short to have compared the options
    rushed_items: int
    same_place_answers: int
    same_place_share: Probability
    practice_error_share: Probability  # beyond it, the examiner is asked whether to go on


class MatricesContent(Schema):
    items: list[ItemContent]
    skills: list[SkillContent]
    practice: list[str]
    prior: list[PriorPart]
    mixture: KnowledgeMixture
    limits: MatricesLimits
    error_limit: float
    fewest_items: int
    most_items: int
    opening: list[list[str]] = []  # for each of the first items, those that it may be


_SHARP = [
    SharpPart(kind="structured", share=0.15),
    SharpPart(kind="careless", share=0.1, lapse=0.13),
]
_DIFFICULTY_UNCERTAINTY = 1.1
_LIMITS = MatricesLimits(
    least_doubt=0.03,
    interval_coverage=0.95,
    secure_probability=0.8,
    imprecise_errors=2.5,
    imprecise_share=0.25,
    contradictions=4,
    contradicted_share=0.25,  # guesses are common, so the limit grows with the test
    rushed_ms=1200,
    rushed_items=3,
    same_place_answers=5,
    same_place_share=0.75,
    practice_error_share=0.75,
)


def assumed_difficulty(item: ItemContent) -> float:
    """That of its hardest skill, before any calibration."""
    return max(SKILLS[name].difficulty for name in item.skills)


def default_rules(form: str, items: Sequence[ItemContent]) -> JsonObject:
    """The fields of a definition that don't come from its items' rates."""
    levels = {"mean": TYPICAL_LEVEL[form] - 1, "deviation": 2.7, "unevenness": 0.7}
    mixture = KnowledgeMixture(
        sharp=_SHARP,
        graded=[
            GradedPart(share=0.6, slope=0.8, lapse=0.02, **levels),
            GradedPart(share=0.15, slope=0.7, lapse=0.2, **levels),
        ],
        items={
            item.id: GradedItem(
                difficulty=assumed_difficulty(item),
                guess=1 / TEMPLATES[item.id].option_count,
                uncertainty=_DIFFICULTY_UNCERTAINTY,
            )
            for item in items
        },
    )
    return {"mixture": mixture, "limits": _LIMITS}


def _tested_skills(needs: list[list[str]]) -> list[str]:
    """A skill that every item needs, but never alone, cannot be told apart: it is assumed."""
    assumed = set(needs[0]).intersection(*needs)
    if any(set(each) == assumed for each in needs):
        assumed = set()
    return [name for name in SKILLS if name not in assumed and any(name in it for it in needs)]


def default_content(form: str) -> MatricesContent:
    templates = [TEMPLATES[name] for name in FORMS[form]]
    tested = _tested_skills([skills_of(template) for template in templates])
    level = TYPICAL_LEVEL[form]
    items = [
        ItemContent(
            id=template.id,
            layout=template.layout,
            skills=[name for name in skills_of(template) if name in tested],
            slip=_SLIP,
            guess=1 / template.option_count,
        )
        for template in templates
    ]
    return MatricesContent(
        items=items,
        skills=[
            SkillContent(
                name=name,
                needs=[needed for needed in SKILLS[name].needs if needed in tested],
                difficulty=SKILLS[name].difficulty,
            )
            for name in tested
        ],
        practice=PRACTICE,
        # One narrow prior would be overconfident about uneven profiles, the clinical ones.
        prior=[
            PriorPart(share=0.4, levels=Levels(mean=level - 0.5, deviation=2.5, spread=0.8)),
            PriorPart(share=0.35, levels=Levels(mean=level + 0.5, deviation=2.5, spread=2.0)),
            PriorPart(share=0.25, levels=None),
        ],
        error_limit=0.6,
        # Four wrong answers would satisfy the model, but a lapse of attention can give those.
        fewest_items=10,
        most_items=len(templates) // 2,
        opening=_OPENING.get(form, []),
        **default_rules(form, items),
    )
