"""Knowledge-space calibrations from before the mixture open, and can be calibrated again."""

import pytest

from tests.released.corpus import RELEASES
from tests.released.served import served, wait_for_fit


def shares(http, fit):
    review = http.get(f"/calibrations/{fit['id']}/review").raise_for_status().json()
    return {each["of"]: each["new"] for each in review["population"] if each["name"] == "weight"}


@pytest.mark.slow
def test_an_old_tower_calibration_opens_and_the_next_one_fits_the_mixture(tmp_path):
    (corpus,) = (release for release in RELEASES if str(release) == "0.1.0")
    (data_dir := tmp_path / "data").mkdir()
    corpus.unpack_database(data_dir)
    tower = {"instrument": "tower", "form": "4-8"}
    with served(tmp_path) as http:
        listed = http.get("/calibrations", params=tower).raise_for_status().json()["items"]
        assert shares(http, listed[-1]) == {}

        fit = wait_for_fit(http, http.post("/calibrations", json=tower).json()["id"])
        found = shares(http, fit)
        assert found.keys() == {"structured", "replanning", "careless", "graded", "reserve"}
        assert sum(found.values()) == pytest.approx(1)
        published = http.post(f"/calibrations/{fit['id']}/publish", json={"accept_concerns": True})
        assert published.raise_for_status().json()["calibration"]["id"] == fit["id"]
