"""An authenticator app, written from RFC 6238 so that it owes nothing to the server's library."""

import base64
import hmac
import time
from dataclasses import dataclass

from tests.api.clinic import ok
from tests.servers import PASSWORD

WRONG = (401, "wrong_otp")


async def sign_in(site, email, code, password=PASSWORD):
    form = {"username": email, "password": password, "otp": code}
    return await site.browser().post("/auth/token", data=form)


def code_at(secret, seconds):
    digest = hmac.digest(base64.b32decode(secret), int(seconds // 30).to_bytes(8), "sha1")
    start = digest[-1] & 15
    return f"{(int.from_bytes(digest[start : start + 4]) & 0x7FFFFFFF) % 10**6:06}"


@dataclass
class Phone:
    secret: str
    seconds: object = time.time
    recovery_codes: object = ()

    @classmethod
    async def enrol(cls, site, http, password=PASSWORD):
        made = ok(await http.post("/me/totp", json={"current_password": password}))
        phone = cls(made["secret"], lambda: site.context.now().timestamp(), made["recovery_codes"])
        ok(await http.post("/me/totp/confirmation", json={"otp": phone.code()}))
        return phone

    def code(self, ahead=0):
        return code_at(self.secret, self.seconds() + ahead)
