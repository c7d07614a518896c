"""A prepared tablet, with the engine as Pyodide calls it and a sealing of its own."""

import base64
import json
import os
import zlib
from dataclasses import dataclass, field

import httpx
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from halfsplit_engine.contract import formats
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.sessions.simulation import simulated_steps
from halfsplit_engine.sessions.tablet import TabletTest
from tests.api.clinic import Clinic, ok
from tests.api.delivery.batteries.morning import battery


def seal(public_key, content):
    curve = ec.SECP256R1()
    own = ec.generate_private_key(curve)
    point = own.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    server = ec.EllipticCurvePublicKey.from_encoded_point(curve, base64.b64decode(public_key))
    key = HKDF(SHA256(), 32, point, b"halfsplit tablet").derive(own.exchange(ec.ECDH(), server))
    nonce, plain = os.urandom(12), zlib.compress(json.dumps(content).encode())
    return base64.b64encode(point + nonce + AESGCM(key).encrypt(nonce, plain, None)).decode()


@dataclass
class Given:
    """One test on the tablet."""

    test: dict
    definition: str
    began_at: str
    entries: list = field(default_factory=list)

    def __post_init__(self):
        self.entries, self.shown = list(self.test["history"]), self.test["shown"]
        self.engine = TabletTest(self.definition, self.test["setup"], self.entries)
        self.path = f"/sessions/{self.test['session_id']}"

    def plan(self, person=1):
        definition = formats.read(Definition, self.definition)
        population = INSTRUMENTS[definition.instrument].populations[0]
        setup = formats.read(Setup, self.test["setup"])
        steps = simulated_steps(definition, setup, population, person)
        return [step.model_dump(mode="json") for step in steps]

    def take(self, steps=None):
        for step in self.plan()[len(self.entries) :] if steps is None else steps:
            at = 1000.0 * (len(self.entries) + 1)
            taken = json.loads(self.engine.step(self.shown, json.dumps(step), at, False))
            self.entries.append(taken["entry"])
            self.shown = taken["shown"]
        return self

    def log(self, seq=1, **more):
        return {
            "version": 1,
            "voucher": self.test["voucher"],
            "began_at": self.began_at,
            "device": "tablet",
            "seq": seq,
            "entries": self.entries[seq - 1 :],
            "has_ended": self.shown is None,
            **more,
        }


@dataclass
class Away:
    clinic: Clinic
    created: dict
    http: httpx.AsyncClient  # holds the tablet's token

    @classmethod
    async def prepare(cls, clinic, **wanted):
        created = ok(await clinic.http.post("/tablets", json={"name": "Ward 3", **wanted}))
        return cls(clinic, created, clinic.site.browser(created["token"]))

    @property
    def path(self):
        return f"/tablets/{self.created['id']}"

    async def pack(self, morning):
        return ok(await self.clinic.http.post(self.path + morning.path, json={}))

    async def blank(self, *instruments):
        body = {"tests": battery(*instruments)}
        return ok(await self.clinic.http.post(f"{self.path}/blank-places", json=body))

    async def stand_by(self, tablet):
        return await self.http.post("/tablet/session", json={"token": tablet.created["token"]})

    def begin(self, kit, place=0):
        test, now = kit["tests"][place], self.clinic.site.context.now()
        return Given(test, kit["definitions"][test["definition_hash"]]["stored"], now.isoformat())

    def sealed(self, log):
        return {"tablet_id": self.created["id"], "sealed": seal(self.created["public_key"], log)}

    async def send(self, log):
        return await self.http.post("/tablet/logs", json=self.sealed(log))

    async def check_in(self, *kits):
        places = [{name: kit[name] for name in ("sitting_id", "test_taker_id")} for kit in kits]
        return ok(await self.http.post("/tablet/check-in", json={"places": places}))
