"""An installation's API in this process, under a clock that moves only when it is told to.

The oldest release must be able to run this module, so it imports only what never moved.
"""

from contextlib import asynccontextmanager
from datetime import timedelta

import httpx

from halfsplit_api.app import create_app
from halfsplit_api.startup import Settings, open_context
from tests.released.corpus import ADMINISTRATOR, SECRET_KEY
from tests.servers import PASSWORD

STAFF = "the administrator"
_SIGN_IN_AGAIN = timedelta(minutes=10)


class Client:
    def __init__(self, http, context, time):
        self.http, self.context, self.time = http, context, time
        self._signed_in_at = self._access_token = None
        context.now = lambda: self.time

    def wait(self, **interval):
        self.time += timedelta(**interval)

    async def send(self, method, path, token=STAFF, **request):
        if token == STAFF:
            token = await self._staff_token()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return await self.http.request(method, path, headers=headers, **request)

    async def call(self, method, path, token=STAFF, **request):
        """Takes a moment, so that lists in order of time have one right order."""
        self.wait(milliseconds=10)
        reply = await self.send(method, path, token, **request)
        assert reply.is_success, f"{method} {path}: {reply.text}"
        return reply.json() if reply.content else None

    async def get(self, path, token=STAFF):
        return await self.call("GET", path, token)

    async def post(self, path, token=STAFF, /, **body):
        return await self.call("POST", path, token, json=body or None)

    async def sign_in(self, email):
        form = {"username": email, "password": PASSWORD}
        return (await self.send("POST", "/auth/token", None, data=form)).raise_for_status().json()

    async def _staff_token(self):
        if not self._signed_in_at or self.time > self._signed_in_at + _SIGN_IN_AGAIN:
            self._access_token = (await self.sign_in(ADMINISTRATOR))["access_token"]
            self._signed_in_at = self.time
        return self._access_token


@asynccontextmanager
async def open_client(data_dir, time, database_url=None):
    settings = Settings(data_dir=data_dir, database_url=database_url, secret_key=SECRET_KEY)
    async with open_context(settings) as context:
        app = create_app()
        app.state.context = context
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(app), base_url="http://halfsplit.example.org/api/v1"
        ) as http:
            yield Client(http, context, time)
