from sqlalchemy import JSON, Column, Float, ForeignKey, Integer, LargeBinary, String, Table, Uuid

from halfsplit_api.base.storage.columns import UtcDateTime, metadata

# Nobody sees a job directly. The record that it works on says who may follow it.
jobs = Table(
    "jobs",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("kind", String, nullable=False),
    Column("created_by", ForeignKey("users.id")),  # none for the server's own
    Column("created_at", UtcDateTime, nullable=False),
    Column("ended_at", UtcDateTime),
    Column("status", String, nullable=False),
    Column("phase", String),
    Column("progress", Float, nullable=False),
    Column("tally", JSON),
    Column("attempt", Integer, nullable=False),  # only the replica that began it may write
    Column("tries", Integer, nullable=False),  # attempts since it was queued
    Column("due_at", UtcDateTime, index=True),  # when any replica may take it; none once ended
    Column("terms", LargeBinary),
    Column("result", LargeBinary),  # of a job that has no record of its own to fill
    # It may quote a file. Errors that were sealed in that other table were moved here.
    Column("error", LargeBinary, info={"sealed_as": "calibrations.error"}),
)

IS_UNFINISHED = jobs.c.due_at.is_not(None)
