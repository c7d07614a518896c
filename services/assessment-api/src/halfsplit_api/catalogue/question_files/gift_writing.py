"""A bank in Moodle's GIFT text format."""

import re
from collections.abc import Iterator, Mapping, Sequence

from halfsplit_api.catalogue.banks.images import Raster
from halfsplit_api.catalogue.banks.review import option_that_refers_to_order
from halfsplit_api.catalogue.question_files import moodle
from halfsplit_api.catalogue.question_files.markup import write_markup
from halfsplit_api.catalogue.question_files.numbers import write_accepted_number
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.answers import (
    AcceptedNumber,
    AcceptedText,
    AnswerOption,
)
from halfsplit_engine.contract.instruments.quiz.questions import Passage, Question, feedback_on
from halfsplit_engine.contract.instruments.quiz.rich import Formatted


def write_gift(
    questions: Sequence[Question], pictures: Mapping[str, Raster], language: Language
) -> bytes:
    writer, blocks = _Writer(pictures, language), []
    for part in moodle.in_sections(questions):
        if isinstance(part, str):
            blocks.append(f"$CATEGORY: {part}")
        elif isinstance(part, Passage):
            blocks.append(f"// [tag:passage]\n{writer.shown(part)}")
        else:
            blocks.append("\n".join(writer.lines(part)))
    return ("\n\n".join(blocks) + "\n").encode("utf-8-sig")


def reads_as_matching(question: Question) -> bool:
    """Moodle goes by the arrow, and a typed answer has no way to escape one."""
    return any("->" in accepted.text for accepted in question.accepted)


class _Writer:
    def __init__(self, pictures: Mapping[str, Raster], language: Language) -> None:
        self._pictures, self._language = pictures, language

    def shown(self, shown: Question | AnswerOption | Formatted) -> str:
        """An arrow would make Moodle take the question for a matching one."""
        markup, source = write_markup(
            shown.text,
            shown.rich,
            shown.picture,
            lambda held: self._pictures[held.id].data_url(),
            as_html="->" in shown.text,
        )
        return f"[{markup}]{_escape(source)}"

    def _told(self, on: Question | AnswerOption | AcceptedText | AcceptedNumber) -> str:
        told = feedback_on(on)
        return f"#{self.shown(told)}" if told else ""

    def lines(self, question: Question) -> Iterator[str]:
        if tags := self._tags(question):
            yield "// " + " ".join(f"[tag:{tag}]" for tag in tags)
        yield f"{self.shown(question)} {{{'#' if question.numbers else ''}"
        yield from (f"\t{answer}" for answer in self._answers(question))
        if general := self._told(question):
            yield f"\t###{general}"
        yield "}"

    def _tags(self, question: Question) -> list[str]:
        texts, keys = [it.text for it in question.options], [it.correct for it in question.options]
        needed = {
            "keep-order": not question.shuffle,
            "shuffle": question.shuffle and option_that_refers_to_order(texts),
            "case-sensitive": question.case_sensitive,
            "short-answer": reads_as_matching(question),
            "multiple": question.kind == "multiple" and sum(keys) == 1,
        }
        return moodle.write_tags(question, self._language) + [tag for tag in needed if needed[tag]]

    def _answers(self, question: Question) -> Iterator[str]:
        options = question.options
        if moodle.is_plain_true_false(question, self._language):
            told = [self._told(it) for it in sorted(options, key=lambda option: option.correct)]
            truth = "TRUE" if options[0].correct else "FALSE"
            yield truth + "".join(it or "#" for it in told) if any(told) else truth
        elif question.prompts:
            for prompt, option in moodle.pairs_of(question):
                yield f"={self.shown(prompt) if prompt else ''} -> {self.shown(option)}"
        else:
            for option, credit in zip(options, moodle.write_credits(question), strict=True):
                is_weighted = question.kind == "multiple" or option.credit
                sign = f"~%{credit}%" if is_weighted else "~="[option.correct]
                if sign == "=" and option is not options[0] and all(it.correct for it in options):
                    sign = "~%100%"  # without a tilde it would be a short answer
                yield sign + self.shown(option) + self._told(option)
        for accepted in question.accepted:
            text = _escape(moodle.write_short_answer(accepted.text))
            plain = "[plain]" if text[0] in "[%" else ""
            yield f"={_weight(accepted)}{plain}{text}{self._told(accepted)}"
        for number in question.numbers:
            yield f"={_weight(number)}{write_accepted_number(number, ':')}{self._told(number)}"


def _weight(answer: AcceptedText | AcceptedNumber) -> str:
    return f"%{moodle.write_share(answer.credit)}%" if answer.credit else ""


def _escape(text: str) -> str:
    return re.sub(r"([\\:#={}~])", r"\\\1", text).replace("\n", "\\n")
