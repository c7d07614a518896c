"""What the locks install, read from their files."""

import re
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.needs import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64"}


def applying(lines, platform):
    listed = map(Requirement, lines)
    return [each for each in listed if not each.marker or each.marker.evaluate(platform)]


def pins(file, platform):
    locked = applying((ROOT / file).read_text().splitlines(), platform)
    return {each.name: next(iter(each.specifier)).version for each in locked}


@pytest.mark.parametrize("file", ["requirements.txt", "requirements-dev.txt"])
@pytest.mark.parametrize("platform", [{}, INTEL_MAC], ids=["here", "Intel Mac"])
def test_the_locks_meet_the_projects_requirements(file, platform):
    locked = pins(file, platform)
    for needed in applying(PROJECT["dependencies"], platform):
        assert locked[needed.name] in needed.specifier, needed


def test_a_tablet_has_the_servers_pydantic():
    def pydantic_in(path):
        return set(re.findall(r"^pydantic(?:-core)?==\S+", (ROOT / path).read_text(), re.MULTILINE))

    assert (
        pydantic_in("frontend/build/requirements.txt") == pydantic_in("requirements.txt") != set()
    )
