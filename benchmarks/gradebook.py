"""A term of 1,000 pupils by 31 quizzes, beside one pupil by one quiz.

Run `python -m benchmarks.gradebook [sqlite|postgres]`.
"""

import sys
import time

from benchmarks.cloned_records import installation

PUPILS, QUIZZES = 1_000, 31
PAGES = {
    "term view": "term",
    "gradebook, wide CSV": "gradebook?layout=wide",
    "gradebook, wide XLSX": "gradebook?layout=wide&format=xlsx",
    "gradebook, long CSV": "gradebook?layout=long",
    "gradebook, long XLSX": "gradebook?layout=long&format=xlsx",
    "one quiz's results": "assignments/{first}/results",
    "one quiz's live view": "assignments/{first}/live",
}


def seconds(site, pupils, quizzes):
    """The median of three, with every quiz taken by every pupil."""

    def post(path, **request):
        return site.http.post(path, **request).raise_for_status().json()

    bank = post("/starter-banks", json={"language": "en"})
    path = f"/classes/{post('/classes', json={'name': 'Large'})['id']}"
    post(f"{path}/class-list", content="\n".join(f"Pupil {n}" for n in range(pupils)))
    terms = {"bank_id": bank["id"], "mode": "exam"}
    assigned = [post(f"{path}/assignments", json=terms)["id"] for _ in range(quizzes)]
    members = [pupil["id"] for pupil in site.http.get(f"{path}/pupils").json()]
    site.clone_attempts(site.take(bank["instrument"]), assigned, members)

    def once(page):
        start = time.perf_counter()
        site.http.get(f"{path}/{page.format(first=assigned[0])}").raise_for_status()
        return time.perf_counter() - start

    return {name: sorted(once(page) for _ in range(3))[1] for name, page in PAGES.items()}


def main(kind="sqlite"):
    with installation(kind) as site:
        small, large = seconds(site, 1, 1), seconds(site, PUPILS, QUIZZES)
        for name in PAGES:
            print(f"{name:24} {1000 * small[name]:4.0f} ms, {large[name]:5.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
