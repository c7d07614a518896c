"""A published questionnaire, ready to be given."""

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.instruments.quiz.scales import scales_of
from halfsplit_engine.instruments.questionnaire.items import FormItem
from halfsplit_engine.instruments.quiz.bank import QuizBank
from halfsplit_engine.instruments.quiz.ratings import rating_quiz


class Published:
    def __init__(self, stored: JsonObject) -> None:
        self.content = content = QuizContent.model_validate(stored)
        assert content.settings.questionnaire
        self.settings = content.settings.questionnaire
        self.items = list(map(FormItem, content.questions))
        self.scales = [each for each in scales_of(content.questions, self.settings) if each[1]]
        self.pool = {item.id: item for item in self.items if item.question.parameters}
        self.bank = QuizBank(rating_quiz(content)) if self.pool else None
