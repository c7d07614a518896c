"""The skills that are mastered and ready to learn."""

from halfsplit_engine.contract.instruments.matrices import MatricesResult
from halfsplit_reporting.blocks import figures, table, text
from halfsplit_reporting.charts.svg import at, picture
from halfsplit_reporting.context import Context
from halfsplit_reporting.knowledge.standing import MARKS, Standings
from halfsplit_reporting.schemas import Cell, Section
from halfsplit_reporting.wording import Wording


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

    caption = say("skills.table")
    columns = [say(f"skills.{name}") for name in ("skill", "meaning", "standing")]
    blocks = [
        text(say("skills.reading"), *([] if context.partial else [say("skills.reading_ready")])),
        table(
            say("provisional", caption=caption) if context.partial else caption,
            [*columns, figures(say("skills.chance")), figures(say("skills.solved"))],
            map(row, result.skill_mastery),
        ),
    ]
    return Section(id="skills", title=say("skills.title"), blocks=blocks)
