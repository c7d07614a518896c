from dataclasses import replace

import pytest

from halfsplit_api.app import create_app
from halfsplit_api.startup import open_context
from tests.api.clinic import Site


@pytest.fixture(scope="session")
def second_app():
    return create_app()


@pytest.fixture
async def replica(site, second_app):
    """Another instance, which shares only the database, the settings and the time with `site`."""
    async with open_context(site.context.settings) as context:
        second_app.state.context = context = replace(context, now=site.context.now)
        yield Site(second_app, context)
