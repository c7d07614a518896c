"""The baseline of `step_rate`: a FastAPI endpoint that stores a request's body, durably.

It has the product's web server, connection pools and durability settings, and nothing else: no
token, validation, encryption, engine or log.
"""

import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import UUID

import uvicorn
from fastapi import FastAPI, Request, Response
from sqlalchemy import Column, Integer, LargeBinary, MetaData, Table, Uuid

from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage.database import Database

bodies = Table(
    "bodies",
    MetaData(),
    Column("session_id", Uuid, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)
_INSERT = bodies.insert()


def create_app(database: Database) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        async with database.write() as connection:
            await connection.run_sync(bodies.metadata.create_all)
        yield

    app = FastAPI(lifespan=lifespan)

    @app.put("/api/v1/sessions/{session_id}/steps/{seq}")
    async def store(session_id: UUID, seq: int, request: Request) -> Response:
        row = {"session_id": session_id, "seq": seq, "body": await request.body()}
        async with database.write() as connection:
            await connection.execute(_INSERT, row)
        return Response(b"{}", media_type="application/json")

    @app.get("/healthz")
    async def check_alive() -> None: ...

    return app


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", int(sys.argv[-1])))
    print(f"running at http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    config = uvicorn.Config(
        create_app(Database(Settings())), log_config=None, access_log=False, timeout_keep_alive=600
    )
    uvicorn.Server(config).run([listener])
