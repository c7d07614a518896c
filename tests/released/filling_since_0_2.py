"""What release 0.2 added to the things that an installation stores."""

from ipaddress import ip_network
from uuid import uuid4

from tests.api.delivery.batteries.away import Given, seal
from tests.api.delivery.batteries.morning import battery
from tests.api.ward import SETTINGS, SHEET
from tests.released.filling import Filling, sums
from tests.servers import PASSWORD

_MATCHING = (
    "Match the doubles. {=2 -> 4 =3 -> 6 =5 -> 10}\n\nOne and one make {=two ~%50%2 ~three}."
)


def _tagged(n):
    return f"{n / 4 - 1},1.{n},{'even' * (n % 2 == 0)}"


class FullFilling(Filling):
    async def after_fitting(self):
        await self._webhook()
        await self._own_instruments()
        await self._sittings()
        await self._tablet()
        await self._open_study()
        await self._term()
        await self._connections()
        await super().after_fitting()

    async def _webhook(self):
        """Its address is one that no later server is allowed to call."""
        settings, hook = self.client.context.settings, {"url": "http://127.0.0.1:9/"}
        settings.outbound_allow = [ip_network("127.0.0.1/32")]
        self.hook = await self.client.post("/webhooks", **hook, events=["report.signed"])

    async def _own_instruments(self):
        client, taker = self.client, await self.person("OWN", 9, age_months=4)
        sheet = await self.bank("Noise", SHEET, questionnaire=SETTINGS)
        for respondent in ("self", "parent"):
            about, options = f"questionnaire by {respondent}", {"respondent": respondent}
            await self.finish(about, taker, sheet["instrument"], options=options)
        await self.leave(await self.start("unfinished questionnaire", taker, sheet["instrument"]))

        own = await self.bank("Own", sums(12, "b,discrimination,tags", _tagged), max_length=5)
        quiz = await self.finish("quiz with its own parameters", taker, own["instrument"])
        await client.call("POST", f"{own['path']}/imports", content=_MATCHING)
        await client.post(f"{own['path']}/versions")
        await client.post(f"{quiz.path}/revisions", note="Under the longer bank")
        self.pages += [f"{quiz.path}/revisions", f"{quiz.path}/report?revision=2"]
        parts = await self.bank("Parts", _MATCHING, min_length=2, max_length=2)
        await self.finish("quiz with matching", taker, parts["instrument"])

    async def _sittings(self):
        client, taker = self.client, await self.person("SITTING", 70)
        await client.call("PUT", "/letterhead", json={"text": "An invented clinic"})
        await client.call("PATCH", "/me", json={"name": "Simulated signer"})
        await client.post("/batteries", name="Morning", tests=battery("tower", "sopt"))

        async def plan(*tests):
            sitting = await client.post("/sittings", test_taker_id=taker, tests=battery(*tests))
            path = f"/sittings/{sitting['id']}"
            self.pages.append(path)
            return path, (await client.post(f"{path}/link"))["token"]

        path, token = await plan("tower")
        test = await self.seat("a sitting's test", await client.post("/sitting/test", token))
        await test.take(client)
        await client.post(f"{test.path}/observations", behaviour="tired", text="Yawned twice.")
        draft = await client.get(f"{path}/report?audience=referrer&language=en")
        choices = {"audience": "referrer", "language": "en", "digest": draft["digest"]}
        signed = await client.post(f"{path}/signed-reports", **choices)
        self.pages += [f"{path}/signed-reports", f"{path}/signed-reports/{signed['id']}/pdf"]
        self.pages += ["/letterhead", "/batteries", f"{test.path}/observations"]

        path, token = await plan("sternberg", "sopt")
        ticket = await client.post("/sitting/test", token)
        await self.leave(await self.seat("a sitting's unfinished test", ticket))
        self.link("sitting link resumes", "POST", "/sitting/test", token)

    async def _tablet(self):
        """One log has come back, and one is still on the tablet."""
        client = self.client
        tablet = await client.post("/tablets", name="Ward 3", days=30)
        path = f"/tablets/{tablet['id']}/blank-places"
        kit = await client.post(path, tests=battery("sopt", "nback"))
        logs = []
        for test in kit["tests"]:
            definition = kit["definitions"][test["definition_hash"]]["stored"]
            given = Given(test, definition, client.time.isoformat()).take()
            log = given.log(newcomer={"code": "BED-4", "age_years": 50})
            logs.append({"tablet_id": tablet["id"], "sealed": seal(tablet["public_key"], log)})
        await client.post("/tablet/logs", tablet["token"], **logs[0])
        self.about[kit["tests"][0]["session_id"]] = "a test given offline"
        self.link(
            "a log that was still on its tablet",
            "POST",
            "/tablet/logs",
            tablet["token"],
            json=logs[1],
        )
        self.pages.append("/tablets")

    async def _open_study(self):
        client = self.client
        visits = [{"opens_day": 0, "closes_day": 30, "battery": battery("sopt")}]
        consent = {"version": "1", "text": "You may stop at any time."}
        protocol = {"language": "en", "consent": consent, "visits": visits, "allocation": "random"}
        path = (
            f"/studies/{(await client.post('/studies', title='Online', protocol=protocol))['id']}"
        )
        settings = {"cap": 10, "panel": "prolific", "endings": [{"code": "DONE"}]}
        await client.call("PUT", f"{path}/open-link", json=settings)
        key = (await client.get(f"{path}/open-link"))["link"].partition("?")[0].rpartition("/")[2]

        def walk_in(member):
            who = {"panel_id": member, "age_years": 30, "device": "computer"}
            return {"key": key, "request_id": str(uuid4()), "consent_version": "1", **who}

        admitted = await client.post("/visit/enrolment", None, **walk_in("member1"))
        ticket = await client.post("/visit/task", admitted["token"])
        await (await self.seat("an online study's task", ticket)).take(client)
        back = {"key": key, "return_code": admitted["return_code"]}
        self.link("an online participant returns", "POST", "/visit/return", None, json=back)
        self.link("open link", "POST", "/visit/study-preview", None, json={"key": key})
        self.pages += [f"{path}/open-link", f"{path}/review", f"{path}/summary"]

    async def _term(self):
        client, bank = self.client, await self.bank("Term", sums(8))
        path = f"/classes/{(await client.post('/classes', name='8C'))['id']}"
        await client.call("POST", f"{path}/class-list", content="name\nAsh\nBirch")
        ash, birch = await client.get(f"{path}/pupils")
        await client.call("PATCH", f"{path}/pupils/{ash['id']}", json={"extra_time_percent": 25})
        terms = {"mode": "exam", "policy": "fixed", "max_length": 4, "time_limit_seconds": 900}
        exam = await client.post(f"{path}/assignments", bank_id=bank["id"], **terms)
        card = (await client.get(f"{path}/joining-cards"))[0]
        pupil = await client.post("/pupil/return", None, return_code=card["return_code"])
        route, own = f"/pupil/assignments/{exam['id']}/attempts", f"{path}/assignments/{exam['id']}"
        ticket = await client.call("POST", route, pupil["token"], json={})
        first = (await client.get(f"/sessions/{ticket['session_id']}/next-item"))["item"]["id"]
        await (await self.seat("a fixed exam", ticket)).take(client)
        await client.post(f"{own}/regrade", corrections=[{"id": first, "dropped": True}])
        await client.call(
            "PUT", f"{own}/marks/{birch['id']}", json={"percent": 60, "reason": "Oral"}
        )
        self.link(
            "joining card", "POST", "/pupil/return", None, json={"return_code": card["return_code"]}
        )
        self.pages += [f"{path}/pupils", f"{path}/term", f"{own}/results"]

    async def _connections(self):
        client = self.client
        key = await client.post("/api-keys", app="Reader", instruments=["sopt"], reads_results=True)
        ticket = await client.post("/app-sessions", key["key"], instrument="sopt", user_id="u")
        done = await (await self.seat("a reading app's task", ticket)).take(client)
        self.link("a key reads a result", "GET", f"{done.path}/report?revision=1", key["key"])
        await client.post("/platforms", name="Moodle")
        await client.post("/users", email="reader@example.org", password=PASSWORD, role="reader")
        self.pages += ["/platforms", "/webhooks", f"/webhooks/{self.hook['id']}/deliveries"]
