"""An app that holds an API key, and the sessions that it begins."""

from tests.api.clinic import Tablet, ok


async def app_of(clinic, name="App", instruments=("tower",), **rights):
    body = {"app": name, "instruments": instruments, "reads_results": True, **rights}
    return clinic.site.browser(ok(await clinic.http.post("/api-keys", json=body))["key"])


async def begin(site, app, user="u1", instrument="tower"):
    body = {"user_id": user, "instrument": instrument, "age_years": 30, "tutorial": False}
    opened = ok(await app.post("/app-sessions", json=body))
    return Tablet(site, opened, site.browser(opened["token"]))
