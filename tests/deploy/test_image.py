"""What the image and the locks install, read from their files."""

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


def test_the_image_installs_what_an_spss_export_needs():
    dockerfile = (ROOT / "Dockerfile").read_text()
    installed = re.search(r"--constraint /tmp/(\S+) (.+)", dockerfile)
    needed = {Requirement(each).name for each in PROJECT["optional-dependencies"]["spss"]}

    assert needed == set(installed[2].split()) <= pins(installed[1], {}).keys()
    assert f"!{installed[1]}" in (ROOT / ".dockerignore").read_text().splitlines()


@pytest.mark.parametrize("file", ["requirements.txt", "requirements-dev.txt"])
@pytest.mark.parametrize("platform", [{}, INTEL_MAC], ids=["here", "Intel Mac"])
def test_the_locks_meet_the_projects_requirements(file, platform):
    locked = pins(file, platform)
    for needed in applying(PROJECT["dependencies"], platform):
        assert locked[needed.name] in needed.specifier, needed
