from sqlalchemy import Column, ForeignKey, Integer, LargeBinary, String, Table, Uuid

from halfsplit_api.access import seen_by
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata
from halfsplit_api.delivery.classes.tables import assignments, classes, pupils

platforms = Table(
    "lms_platforms",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False, index=True),
    Column("created_at", UtcDateTime, nullable=False),
    Column("name", String, nullable=False),
    Column("owner_id", ForeignKey(users.c.id), nullable=False),  # of the classes that it makes
    Column("private_key", LargeBinary, nullable=False),
    Column("registration", LargeBinary),
    Column("sites", String, nullable=False),  # the origins that may frame us, between spaces
    info=seen_by.administrators(),
)

# The keys of these three are keyed hashes of the platform's own ids.
courses = Table(
    "lms_courses",
    metadata,
    Column("course_index", String, primary_key=True),
    Column("platform_id", ForeignKey(platforms.c.id), nullable=False, index=True),
    Column("class_id", ForeignKey(classes.c.id), nullable=False),
)

links = Table(
    "lms_links",
    metadata,
    Column("link_index", String, primary_key=True),
    Column("platform_id", ForeignKey(platforms.c.id), nullable=False, index=True),
    Column("assignment_id", ForeignKey(assignments.c.id), nullable=False, unique=True),
    Column("line_item", String),  # the address of its column in the gradebook
    Column("attempts", Integer),  # as it last said, so that a change made here also holds
)

learners = Table(
    "lms_learners",
    metadata,
    Column("learner_index", String, primary_key=True),
    Column("pupil_id", ForeignKey(pupils.c.id), nullable=False, unique=True),
)

marks = Table(
    "lms_marks",
    metadata,
    Column("assignment_id", ForeignKey(assignments.c.id), primary_key=True),
    Column("pupil_id", ForeignKey(pupils.c.id), primary_key=True, index=True),
    Column("sent", LargeBinary, nullable=False),
    Column("changes", Integer, nullable=False),  # so that one made during a send is not lost
    Column("queued_at", UtcDateTime, nullable=False),
    Column("due_at", UtcDateTime, index=True),
    Column("tries", Integer, nullable=False),
    Column("failure", String),
)
