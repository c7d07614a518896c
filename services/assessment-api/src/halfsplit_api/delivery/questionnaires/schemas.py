from typing import get_args

from pydantic import Field

from halfsplit_api.sessions.schemas import Session
from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.instruments.opinions import (
    QuestionnaireName,
)

QUESTIONNAIRES = get_args(QuestionnaireName)


class FollowUp(Schema):
    session: Session | None = Field(description="The UAS about this session, once it is begun.")
