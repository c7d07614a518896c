"""What files of answers, trials and structures have in common."""

import re

from halfsplit_engine.kit.cell_types import as_written, name_key
from halfsplit_engine.kit.columns import Column

# `Person ID`, `person.id` and `person` are one heading.
ASIDES = r"(?<=\w)\.*id$|\."

PERSON = Column(
    "person",
    ["person", "participant", "subject", "pupil", "student", "test taker", "user", "code", "id"],
    name_key,
)
NOTES = Column("notes", ["name", "pattern", "notes", "remarks", "comments"], as_written)
# What is known about a person, which may be 0 or 1 as a score is. "Grade 3" could be an item.
BACKGROUND = re.compile(
    r"(is[ _.]?)?(gender|sex|male|female|age|group|class|grade|school|site|cohort|condition"
    r"|treatment|education|language|country|genere|sesso|età|gruppo|classe|стать|вік|група|клас)"
    r"([ _.](id|code|group|years|[mf])|[ _]?\(.*\))?",
    re.IGNORECASE,
)
