"""Records made through the API, for the tests that are about showing them."""

import secrets

import httpx

from tests.browser.pages.examiner import ADMIN
from tests.servers import PASSWORD


class Administrator(httpx.Auth):
    """An access token lasts ten minutes, and a shared server lasts longer."""

    def __init__(self, server):
        self._url, self._token = server.url, server.set_up()["access_token"]

    def auth_flow(self, request):
        if "Authorization" in request.headers:
            yield request
            return
        request.headers["Authorization"] = f"Bearer {self._token}"
        if (yield request).status_code == 401:
            form = {"username": ADMIN, "password": PASSWORD}
            reply = httpx.post(f"{self._url}/api/v1/auth/token", data=form, trust_env=False)
            self._token = reply.raise_for_status().json()["access_token"]
            request.headers["Authorization"] = f"Bearer {self._token}"
            yield request


class Records:
    def __init__(self, server):
        self.server, self.url = server, server.url
        self.client = httpx.Client(
            base_url=f"{server.url}/api/v1", auth=Administrator(server), timeout=60, trust_env=False
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()

    def get(self, path, **query):
        return self.client.get(path, params=query).raise_for_status().json()

    def post(self, path, **body):
        return self.client.post(path, json=body).raise_for_status().json()

    def add_examiner(self, *shared_takers):
        user = self.post("/users", email=f"{secrets.token_hex(4)}@example.org", password=PASSWORD)
        for taker in shared_takers:
            share = {"user_id": user["id"], "access": "shared"}
            self.client.patch(f"/test-takers/{taker['id']}/sharing", json=share).raise_for_status()
        return user

    def add_taker(self, code, age=9):
        return self.post("/test-takers", code=code, age_years=age)

    def add_session(self, taker, instrument="tower", tutorial=False, **choices):
        choices |= {"instrument": instrument, "tutorial": tutorial}
        return self.post("/sessions", test_taker_id=taker["id"], **choices)

    def new_session(self, instrument="tower", age=30, **choices):
        """For a new test-taker, whose code does not matter."""
        return self.add_session(self.post("/test-takers", age_years=age), instrument, **choices)

    def play(self, session, moves):
        """Moves the first bead that can move, as a test-taker on another device might."""
        path = f"/sessions/{session['id']}"
        headers = {"Authorization": f"Bearer {session['token']}"}
        state = self.client.get(f"{path}/next-item", headers=headers).json()
        while moves and state["status"] == "running":
            pegs = state["item"]["tower"]["current"]
            move = next(
                {"from_peg": source, "to_peg": target}
                for source in range(3)
                for target in range(3)
                if source != target and pegs[source] and len(pegs[target]) < 3 - target
            )
            step = {"move": move, "elapsed_ms": state["elapsed_ms"] + 2500}
            reply = self.client.put(f"{path}/steps/{state['seq']}", json=step, headers=headers)
            state, moves = reply.raise_for_status().json()["next"], moves - 1
