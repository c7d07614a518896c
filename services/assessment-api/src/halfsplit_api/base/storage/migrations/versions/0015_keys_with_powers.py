"""A bank whose keys hold powers or fractions is offered for publishing under today's marking."""

import json
from unicodedata import decomposition

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

_SHORT_ANSWERS = sa.text("""
    SELECT bank_id, question FROM draft_questions JOIN banks ON banks.id = bank_id
    WHERE kind = 'short_answer' AND changes = published_changes
""")


def upgrade() -> None:
    connection = op.get_bind()
    rows = connection.execute(_SHORT_ANSWERS)
    for bank_id in {bank_id for bank_id, question in rows if _is_marked_differently(question)}:
        changed = sa.text("UPDATE banks SET changes = changes + 1 WHERE id = :id")
        connection.execute(changed, {"id": bank_id})


def _is_marked_differently(question: str) -> bool:
    signs = {sign for key in json.loads(question)["accepted"] for sign in key["text"]}
    return any(decomposition(sign).startswith(("<super>", "<sub>", "<fraction>")) for sign in signs)
