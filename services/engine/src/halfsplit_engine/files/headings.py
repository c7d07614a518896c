"""What files of answers, trials and structures have in common."""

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
