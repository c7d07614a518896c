"""A matrices definition, and the defaults that stand in it until a calibration replaces them."""

from halfsplit_engine.contract.base import Probability, Schema
from halfsplit_engine.contract.instruments.matrices import Layout
from halfsplit_engine.contract.knowledge import Levels, PriorPart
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


class MatricesContent(Schema):
    items: list[ItemContent]
    skills: list[SkillContent]
    practice: list[str]
    prior: list[PriorPart]
    error_limit: float
    fewest_items: int
    most_items: int
    opening: list[list[str]] = []  # for each of the first items, those that it may be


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
    return MatricesContent(
        items=[
            ItemContent(
                id=template.id,
                layout=template.layout,
                skills=[name for name in skills_of(template) if name in tested],
                slip=_SLIP,
                guess=1 / template.option_count,
            )
            for template in templates
        ],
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
    )
