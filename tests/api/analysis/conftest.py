import pytest


@pytest.fixture
def same_sessions_every_time(monkeypatch):
    monkeypatch.setattr("halfsplit_api.sessions.creation.secrets.randbits", lambda bits: 7)


@pytest.fixture
async def own_clinic(open_site, database_url):
    """On a database of its own, so that the queue holds only this test's jobs."""
    async with open_site(database_url) as opened:
        yield await opened.add_clinic()
