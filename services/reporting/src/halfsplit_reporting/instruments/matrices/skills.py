"""The skills that are mastered and ready to learn."""

from halfsplit_engine.contract.instruments.matrices import MatricesResult
from halfsplit_reporting.blocks import figures, table, text
from halfsplit_reporting.brief import Brief
from halfsplit_reporting.charts.svg import at, picture
from halfsplit_reporting.context import Context
from halfsplit_reporting.knowledge.standing import MARKS, Standings
from halfsplit_reporting.schemas import Cell, Section
from halfsplit_reporting.wording import Wording

_NAMED = 3  # skills in one sentence


def _standings(result: MatricesResult, partial: bool) -> Standings:
    by_skill = {
        "mastery": result.skill_mastery,
        "mastered": result.skills_mastered,
        "surely_ready": result.skills_ready_to_learn,
    }
    return Standings(result.model_copy(update=by_skill), partial)


def skill_sentences(result: MatricesResult, say: Wording) -> list[str]:
    if not result.mastered:
        return [say("summary.floor")]
    standings = _standings(result, partial=False)
    shown, total = len(standings.having("mastered")), len(result.skill_mastery)
    sentences = [say("summary.skills", shown=shown, total=total)]
    if doubtful := standings.having("uncertain"):
        sentences.append(say("summary.doubtful", doubtful=len(doubtful)))
    if ready := standings.having("ready"):
        names = (say(f"skill.{skill}.name") for skill in ready)
        sentences.append(say("summary.ready", skills=say.listed(names)))
    return sentences


def skills_in_brief(result: MatricesResult, say: Wording) -> Brief:
    """The hardest skills that are shown, and the easiest that are not. They come easiest first."""
    standings, skills = _standings(result, partial=False), list(result.skill_mastery)
    shown = standings.having("mastered")
    lacking = [skill for skill in skills if standings.of(skill) in ("ready", "not_yet")]
    next_up = standings.having("ready") or [skill for skill in skills if skill not in shown]

    def sentence(key: str, some: list[str]) -> list[str]:
        meanings = (say(f"skill.{skill}.meaning") for skill in some)
        listed = "; ".join(each[0].lower() + each[1:] for each in meanings)
        return [say(f"plain.{key}", skills=listed)] if some else []

    finding = sentence("shown", shown[-_NAMED:]) or [say("plain.none")]
    return Brief(
        finding + sentence("lacking", lacking[:2]),
        went_well=sentence("well", shown[-_NAMED:]),
        hard=sentence("hard", lacking[:2]),
        practise=sentence("practise", next_up[:2]),
    )


def skills_section(context: Context, result: MatricesResult) -> Section:
    say, standings = context.say, _standings(result, context.partial)

    def row(skill: str) -> list[str | Cell]:
        standing = standings.of(skill)
        words = say(f"skills.{standing}")
        mark = picture(44, 36, [at(22, 18, MARKS[standing](), scale=1.4)], words)
        needing = {template.id for template in result.templates if skill in template.skills}
        verdicts = [record.verdict for record in result.records if record.id in needing]
        name = say(f"skill.{skill}.name")
        return [
            name[0].upper() + name[1:],
            say(f"skill.{skill}.meaning"),
            Cell(text=words, picture=mark),
            say.chance(result.skill_mastery[skill]),
            f"{verdicts.count('correct')}/{len(verdicts)}" if verdicts else "–",
        ]

    columns = [say(f"skills.{name}") for name in ("skill", "meaning", "standing")]
    blocks = [
        text(say("skills.reading"), *([] if context.partial else [say("skills.reading_ready")])),
        table(
            context.provisional(say("skills.table")),
            [*columns, figures(say("skills.chance")), figures(say("skills.solved"))],
            map(row, result.skill_mastery),
        ),
    ]
    return Section(id="skills", title=say("skills.title"), blocks=blocks)
