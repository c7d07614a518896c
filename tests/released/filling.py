"""Filling an installation with something of every kind, through its API."""

import io
import random
from dataclasses import dataclass, field
from itertools import cycle

import pyotp
from PIL import Image

from tests.released.client import Client
from tests.released.sitting import Sitting
from tests.servers import PASSWORD

_INVENTED = {"name": "Invented", "source": "Made up for a test. It describes nobody."}
_TRAINING_PEOPLE = 130
_TRAINING_QUESTIONS = 10
_NORM_AGES = range(20, 81, 6)


def sums(count, more_columns="topic,difficulty", more=lambda n: f"Topic {n % 2},{n % 3 + 1}"):
    rows = (f"S{n},{n} + 1,{n + 1},{n + 2},{n + 3},A,{more(n)}" for n in range(count))
    return "\n".join([f"code,question,A,B,C,answer,{more_columns}", *rows])


def _other_kinds(picture_id):
    picture = {"id": picture_id, "alt": "A red square"}
    primes = [{"text": str(n), "correct": n in (2, 3)} for n in (2, 3, 4, 6)]
    truth = [{"text": "True", "correct": True}, {"text": "False"}]
    return [
        {"kind": "multiple", "text": "Which are prime?", "options": primes},
        {"kind": "true_false", "text": "Is it red?", "options": truth, "picture": picture},
        {"kind": "short_answer", "text": "Столиця України?", "accepted": [{"text": "Київ"}]},
        {
            "kind": "numerical",
            "text": "What is π?",
            "numbers": [{"value": 3.14, "tolerance": 0.01}],
        },
    ]


def _token_in(link):
    return link.partition("#")[2].removeprefix("token=")


@dataclass
class Filling:
    client: Client
    pages: list = field(default_factory=list)  # paths to read, besides sessions and people
    unfinished: list = field(default_factory=list)
    links: list = field(default_factory=list)  # requests that use a credential
    fits: list = field(default_factory=list)
    about: dict = field(default_factory=dict)  # by session id
    banks: dict = field(default_factory=dict)

    def link(self, about, method, path, token, keep=None, **request):
        """`keep` names the reply's fields that are the same every time, unless all are."""
        self.links.append((about, method, path, token, keep, request))

    async def person(self, code, age_years, **more):
        return (await self.client.post("/test-takers", code=code, age_years=age_years, **more))[
            "id"
        ]

    async def seat(self, about, ticket, *who):
        sitting = await Sitting.of(self.client, about, ticket, *who)
        self.about[sitting.id] = about
        return sitting

    async def start(self, about, taker, instrument, *who, **choices):
        choices = {"tutorial": False, "test_taker_id": taker, **choices}
        ticket = await self.client.post("/sessions", instrument=instrument, **choices)
        return await self.seat(about, ticket, *who)

    async def finish(self, *session, **choices):
        return await (await self.start(*session, **choices)).take(self.client)

    async def leave(self, sitting, share=0.5):
        self.unfinished.append(await sitting.take(self.client, share))
        return sitting

    async def bank(self, name, table, questions=(), **settings):
        bank = await self.client.post("/banks", title=name, settings=settings)
        path = bank["path"] = f"/banks/{bank['id']}"
        await self.client.call("POST", f"{path}/imports", content=table)
        for question in questions:
            await self.client.post(f"{path}/questions", **question)
        await self.client.post(f"{path}/versions")
        self.pages += [path, *(f"{path}/{part}" for part in ("questions", "versions", "topics"))]
        self.banks[name] = bank
        return bank

    async def before_fitting(self):
        await self._banks()
        await self._hybrid()
        await self._tests_and_tasks()
        await self._norms()
        await self._fits()

    async def after_fitting(self):
        await self._calibrated()
        await self._questionnaires()
        await self._quizzes()
        await self._training()
        await self._unfinished()
        await self._study()
        await self._app()
        await self._class()
        await self._accounts()
        self.waiting_job = await self._upload(self.banks["Sums"])

    async def _banks(self):
        Image.new("RGB", (8, 8), "red").save(file := io.BytesIO(), "PNG")
        self.picture = (await self.client.call("POST", "/pictures", content=file.getvalue()))["id"]
        self.pages.append(f"/pictures/{self.picture}")
        await self.bank("Sums", sums(12), max_length=6)
        await self.bank("Kinds", sums(2), _other_kinds(self.picture), min_length=6, max_length=6)
        ladder = sums(9, "prerequisites,skills", lambda n: f"{f'S{n - 1}' * (n > 0)},K{n // 3}")
        await self.bank("Ladder", ladder, policy="knowledge")

    async def _hybrid(self):
        """People with two separate skills train the network, and are then erased."""
        count, client, chance = _TRAINING_QUESTIONS, self.client, random.Random(1)
        bank = await self.bank("Two skills", sums(count), min_length=count, max_length=count)
        people = [await self.person(f"ERASED-{n}", 12) for n in range(_TRAINING_PEOPLE)]
        for taker in people:
            ticket = await client.post(
                "/sessions", instrument=bank["instrument"], test_taker_id=taker
            )
            path, knows = f"/sessions/{ticket['id']}", [chance.random() < 0.5 for _ in range(2)]
            state = await client.get(f"{path}/next-item", ticket["token"])
            while item := state["item"]:
                number = int(item["quiz"]["text"].split()[0])
                texts = [option["text"] for option in item["quiz"]["options"]]
                step = {
                    "elapsed_ms": 4000,
                    "choice": texts.index(str(number + 2 - knows[number % 2])),
                }
                client.wait(seconds=4)
                route = f"{path}/steps/{state['seq']}"
                state = (await client.call("PUT", route, ticket["token"], json=step))["next"]
        training = await client.post(f"{bank['path']}/training")
        assert training["enabled"], training
        await client.post(f"{bank['path']}/versions")
        for taker in people:
            await client.call("DELETE", f"/test-takers/{taker}")

    async def _tests_and_tasks(self):
        client, languages = self.client, cycle(("en", "it", "uk"))
        self.adult = await self.person("ADULT", 34, years_of_schooling=13, gender="female")
        self.child = await self.person("ДИТИНА", 7, nationality="Ukrainian")
        listed = await client.get("/instruments")
        self.built_in = [each for each in listed if each["family"] in ("test", "task")]
        for instrument in self.built_in:
            name, forms = instrument["name"], cycle(instrument["forms"])
            for turn, policy in enumerate(instrument["policies"]):
                form = next(forms)
                await self.finish(
                    f"{name} under {policy}",
                    self.child if form["max_age"] else self.adult,
                    name,
                    "typical",
                    turn,
                    policy=policy,
                    form=form["name"],
                    tutorial=turn == 0,
                    language=next(languages),
                )
                client.wait(days=1)
            stopped = await self.start(f"stopped {name}", self.adult, name, "impaired")
            await stopped.take(client, 0.3)
            if instrument["family"] == "test":
                for event in ("pause", "resume", "interruption"):
                    await stopped.interrupt(client, event=event)
                await stopped.interrupt(client, skip="disturbed")
                await client.post(f"{stopped.path}/stop", reason="fatigue")
            else:
                await stopped.interrupt(client, stop="distress")
        unbegun = await self.start("stopped before it began", self.child, "tower")
        await client.post(f"{unbegun.path}/stop", reason="refusal")

    async def _norms(self):
        client = self.client
        for age in _NORM_AGES:
            taker = await self.person(f"NORM-{age}", age)
            await self.finish("tower for local norms", taker, "tower", "typical", age, form="4-8")
        group, score = {"code_contains": "NORM"}, {"instrument": "tower", "form": "4-8"}
        made = [await client.post("/local-norms", score=score, group=group, **_INVENTED)]
        band = {"age_from": 20, "age_to": 39, "mean": 0.5, "sd": 0.8, "n": 40}
        figures = {"n": 30, "mean_change": 0.2, "sd_change": 0.4, "min_days": 0, "max_days": 300}
        scores = [
            {"instrument": each["name"]} for each in self.built_in if each["family"] == "task"
        ]
        scores.append({"instrument": self.banks["Sums"]["instrument"]})
        for score in scores:
            made.append(await client.post("/norms", score=score, bands=[band], **_INVENTED))
        score, bands = {"instrument": "matrices", "form": "12+"}, [band | {"mean": 25, "sd": 6}]
        made.append(await client.post("/norms", score=score, bands=bands, **_INVENTED))
        await client.post(f"/norms/{made[1]['id']}/retire")
        await client.post(
            "/retest-data", score={"instrument": "nback"}, figures=figures, **_INVENTED
        )
        await self.finish("nback again", self.adult, "nback", "typical", 5)
        await self.finish("tower again", self.child, "tower", "typical", 5)
        self.pages += ["/norms", "/retest-data", *(f"/norms/{each['id']}" for each in made)]

    async def _upload(self, bank):
        drafts = (await self.client.get(f"{bank['path']}/questions"))["items"]
        chance, rows = random.Random(2), [["person", *(d["question"]["id"] for d in drafts)]]
        for person in range(150):
            ability = chance.gauss()
            marks = (ability + chance.gauss() > n / 4 - 1 for n in range(len(drafts)))
            rows.append([f"P{person}", *(str(int(mark)) for mark in marks)])
        table, name = "\n".join(map(",".join, rows)), {"instrument": bank["instrument"]}
        fit = await self.client.call("POST", "/calibration-uploads", params=name, content=table)
        return fit["id"]

    async def _fits(self):
        self.fits = [await self._upload(self.banks[name]) for name in ("Sums", "Ladder")]
        fit = await self.client.post("/calibrations", instrument="tower", form="4-8")
        self.fits.append(fit["id"])

    async def _calibrated(self):
        sums = self.banks["Sums"]["instrument"]
        await self.finish("quiz before its calibration", self.adult, sums)
        for fit in self.fits:
            await self.client.post(f"/calibrations/{fit}/publish", accept_concerns=True)
            self.pages += [f"/calibrations/{fit}", f"/calibrations/{fit}/review"]
        self.pages += ["/instrument-versions?instrument=tower&form=4-8"]
        self.pages += [f"/instrument-versions?instrument={sums}"]
        await self.finish("calibrated tower", self.child, "tower", "typical", 6)

    async def _questionnaires(self):
        client, path = self.client, "/questionnaires/sus/wordings/it"
        test = await self.finish("matrices with an opinion", self.child, "matrices")
        ticket = await client.post(f"{test.path}/questionnaire", test.token)
        await (await self.seat("uas after a test", ticket)).take(client)
        for name in ("sus", "tam"):
            await self.finish(name, None, name, options={"about": "tower"})
        own = (await client.get(path))["wording"]
        statements = [f"Frase {n + 1}" for n in range(len(own["statements"]))]
        wording = {"name": "Nostra", "statements": statements, "labels": own["labels"]}
        await client.call("PUT", path, json=wording)
        rating = {"options": {"about": "tower"}, "language": "it"}
        await self.finish("sus in a loaded wording", None, "sus", "mixed", **rating)
        await self.leave(await self.start("unfinished sus", None, "sus", **rating))
        self.pages += [path, f"{test.path}/questionnaire"]
        self.pages += [f"/questionnaires/{name}/summary" for name in ("uas", "sus", "tam")]

    async def _quizzes(self):
        policies = [("Sums", "default"), ("Sums", "stradaptive"), ("Kinds", "default")]
        for name, policy in [*policies, ("Two skills", "hybrid"), ("Ladder", "knowledge")]:
            quiz, about = self.banks[name]["instrument"], f"quiz “{name}” under {policy}"
            await self.finish(about, self.adult, quiz, policy=policy)
            await self.leave(
                await self.start(f"unfinished {about}", self.child, quiz, policy=policy)
            )
        stopped = await self.start("stopped quiz", self.adult, self.banks["Kinds"]["instrument"])
        await stopped.take(self.client, 0.5)
        await self.client.post(f"{stopped.path}/stop", reason="technical")

    async def _training(self):
        client, taker = self.client, await self.person("TRAINED", 10)
        for name in ("tower", "matrices"):
            for person in range(20):  # until one leaves something to learn
                test = await self.finish(f"{name} before training", taker, name, "impaired", person)
                if not (await client.get(f"{test.path}/training-plan"))["obstacle"]:
                    break
            plan = await client.post(f"{test.path}/training-plan", length=4)
            path = f"/training-plans/{plan['id']}"
            token = (await client.post(f"{path}/link"))["token"]
            ticket = await client.post(f"{path}/sessions", token)
            await (await self.seat(f"{name} training", ticket, "struggling")).take(client)
            ticket = await client.post(f"{path}/sessions", token)
            await self.leave(await self.seat(f"unfinished {name} training", ticket), 0.3)
            self.link(f"{name} training link", "POST", f"{path}/sessions", token)
            self.pages += [path]
        self.pages.append(f"/training-plans?test_taker_id={taker}")

    async def _unfinished(self):
        client, taker = self.client, await self.person("UNFINISHED", 30)
        for instrument in self.built_in:
            name, is_test = instrument["name"], instrument["family"] == "test"
            for policy in instrument["policies"] if is_test else ["adaptive"]:
                about = f"unfinished {name} under {policy}"
                await self.leave(await self.start(about, taker, name, policy=policy))
        await self.leave(await self.start("unfinished calibrated tower", self.child, "tower"))
        await self.leave(await self.start("in practice", taker, "matrices", tutorial=True), 0.1)
        await self.leave(await self.start("not begun", taker, "flanker", policy="top-up"), 0)
        paused = await self.leave(await self.start("paused", taker, "tower"), 0.3)
        await paused.interrupt(client, event="pause")
        paused.steps.insert(0, {"elapsed_ms": paused.clock_ms, "event": "resume"})
        self.link("revoked session link", "GET", f"{paused.path}/next-item", paused.token)
        paused.token = (await client.post(f"{paused.path}/token", revoke_earlier=True))["token"]

    async def _study(self):
        client = self.client
        battery = [
            {"instrument": name, "policy": "counterbalanced", "tutorial": False}
            for name in ("sternberg", "sopt")
        ]
        visits = [{"opens_day": 0, "closes_day": days, "battery": battery} for days in (10, 30)]
        consent = {"version": "2.1", "text": "You may stop at any time."}
        protocol = {"language": "it", "consent": consent, "visits": visits}
        study = await client.post("/studies", title="Memory", protocol=protocol)
        path = f"/studies/{study['id']}"
        tasks_ended = {"DONE": 4, "MIDWAY": 1, "INVITED": 0, "WITHDRAWN": 1}
        for code in tasks_ended:
            await client.post(f"{path}/participants", code=code, age_years=25, group="Controls")
        for row in (await client.get(f"{path}/participants"))["items"]:
            code, record = row["code"], f"{path}/participants/{row['id']}"
            tokens = [_token_in(each["link"]) for each in (await client.get(record))["links"]]
            for turn in range(tasks_ended[code]):
                await client.post("/visit/consent", tokens[turn // 2], version="2.1")
                ticket = await client.post("/visit/task", tokens[turn // 2])
                await (await self.seat("a study's task", ticket, "typical", turn)).take(client)
            if code == "WITHDRAWN":
                await client.post("/visit/withdrawal", tokens[0])
            for token in tokens:
                self.link(f"visit link of {code}", "GET", "/visit", token)
            if code == "MIDWAY":
                ticket = await client.post("/visit/task", tokens[0])
                await self.leave(await self.seat("a study's unfinished task", ticket))
                self.link("visit link resumes", "POST", "/visit/task", tokens[0])
            if code == "INVITED":
                typed = {"code": (await client.get(record))["links"][0]["entry_code"]}
                self.link("a slip's code", "POST", "/visit/entry", None, json=typed)
                self.link("consent", "POST", "/visit/consent", tokens[0], json={"version": "2.1"})
                self.link("visit link starts", "POST", "/visit/task", tokens[0], ["language"])
                await client.post(f"{record}/visits/2/link")
            self.pages.append(record)
        self.pages += ["/studies", path, f"{path}/participants", f"{path}/summary"]
        self.pages.append(f"/export?study_id={study['id']}")
        self.shared = [path]

    async def _app(self):
        client, quiz = self.client, self.banks["Sums"]["instrument"]
        key = (await client.post("/api-keys", app="App", instruments=[quiz]))["key"]
        old = await client.post("/api-keys", app="Old app", instruments=[quiz])
        await client.call("DELETE", f"/api-keys/{old['id']}")
        ask = {"instrument": quiz, "user_id": "user-1", "age_years": 15, "resume": True}
        ticket = await client.post("/app-sessions", key, **ask)
        await (await self.seat("an app's quiz", ticket)).take(client)
        ticket = await client.post("/app-sessions", key, **ask)
        await self.leave(await self.seat("an app's unfinished quiz", ticket))
        self.link("API key resumes", "POST", "/app-sessions", key, json=ask)
        other = ask | {"user_id": "user-2"}
        self.link("API key starts", "POST", "/app-sessions", key, ["resumed"], json=other)
        self.link("revoked API key", "POST", "/app-sessions", old["key"], json=ask)
        self.pages.append("/api-keys")

    async def _class(self):
        client, group = self.client, await self.client.post("/classes", name="7B", language="uk")
        path, bank_id = f"/classes/{group['id']}", self.banks["Kinds"]["id"]
        fox, owl, elk = [
            await client.post("/pupil/join", None, code=group["join_code"], nickname=name)
            for name in ("Fox", "Сова", "Elk")
        ]

        async def attempt(about, route, pupil):
            return await self.seat(about, await client.call("POST", route, pupil["token"], json={}))

        work = []

        async def assign(**terms):
            work.append(await client.post(f"{path}/assignments", bank_id=bank_id, **terms))
            return f"/pupil/assignments/{work[-1]['id']}/attempts"

        await (await attempt("a pupil's practice", await assign(mode="practice"), fox)).take(client)
        exam = await assign(mode="exam", time_limit_seconds=1800)
        done = await (await attempt("a pupil's exam", exam, fox)).take(client)
        await (await attempt("an exam that may be retaken", exam, elk)).take(client)
        pupils = await client.get(f"{path}/pupils")
        await client.call("PUT", f"{path}/assignments/{work[1]['id']}/retakes/{pupils[2]['id']}")
        running = await self.leave(await attempt("an exam against the clock", exam, owl))
        self.unfinished.insert(0, self.unfinished.pop())  # before its time is up
        picture = f"{running.path}/pictures/{self.picture}"
        self.link("a session's picture", "GET", picture, running.token)
        self.link("pupil's home", "GET", "/pupil", fox["token"])
        self.link("pupil's result", "GET", f"/pupil/results/{done.id}", fox["token"])
        self.link("a spent attempt", "POST", exam, fox["token"], json={})
        self.link("pupil resumes", "POST", exam, owl["token"], json={})
        self.link("pupil retakes", "POST", exam, elk["token"], ["resumed"], json={})
        back = {"return_code": fox["return_code"]}
        self.link("return code", "POST", "/pupil/return", None, json=back)
        joining = {"code": group["join_code"], "nickname": "New"}
        self.link("join code", "POST", "/pupil/join", None, ["number"], json=joining)
        self.pages += ["/classes", path, f"{path}/pupils", f"{path}/assignments"]
        self.pages += [f"{path}/assignments/{each['id']}/results" for each in work]
        self.pages.append(f"{path}/gradebook?format=csv&language=en")
        self.shared += [path, f"/test-takers/{self.adult}"]

    async def _accounts(self):
        client = self.client
        names = ("colleague", "two-step", "forgetful", "departed")
        colleague, careful, forgetful, departed = [
            await client.post("/users", email=f"{name}@example.org", password=PASSWORD)
            for name in names
        ]

        def sign_in(about, user, **more):
            form = {"username": user["email"], "password": PASSWORD, **more}
            self.link(about, "POST", "/auth/token", None, data=form)

        for path in self.shared:
            change = {"user_id": colleague["id"], "access": "shared"}
            await client.call("PATCH", f"{path}/sharing", json=change)
            self.pages.append(f"{path}/sharing")
        tokens = await client.sign_in(colleague["email"])
        self.link("a shared record", "GET", f"/test-takers/{self.adult}", tokens["access_token"])
        self.link("not shared", "GET", f"/test-takers/{self.child}", tokens["access_token"])
        refresh = {"refresh_token": tokens["refresh_token"]}
        self.link("refresh token", "POST", "/auth/refresh", None, json=refresh)

        token = (await client.sign_in(careful["email"]))["access_token"]
        made = await client.post("/me/totp", token, current_password=PASSWORD)
        phone = pyotp.TOTP(made["secret"])
        await client.post("/me/totp/confirmation", token, otp=phone.at(client.time))
        client.wait(minutes=2)
        sign_in("two-step sign-in without a code", careful)
        sign_in("two-step sign-in", careful, otp=phone.at(client.time))

        await client.call("PATCH", f"/users/{departed['id']}", json={"active": False})
        sign_in("deactivated user", departed)
        reset = await client.post(f"/users/{forgetful['id']}/reset-link")
        invitation = await client.post("/invitations", email="invited@example.org")
        for route, made in (("reset", reset), ("invitation", invitation)):
            body = {"token": _token_in(made["link"]), "password": "another long password"}
            self.link(f"{route} link", "POST", f"/auth/{route}", None, json=body)
        periods = {"added": None, "participant": None, "pupil": None, "app_user": 1200}
        await client.call("PUT", "/retention", json=periods)
        self.pages += ["/users", "/invitations", "/retention"]
