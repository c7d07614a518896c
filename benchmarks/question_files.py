"""Reading a question file costs the same for each question, up to the limit of 50,000."""

import time

from halfsplit_api.catalogue.question_files.reading import read_bank
from halfsplit_api.catalogue.question_files.writing import write_bank

SMALL, LARGE = 5_000, 50_000


def table(count):
    rows = (
        f"What is {n} + 1?,{n + 1},{n + 2},{n + 3},{n + 4},A,Unit {n // 500}" for n in range(count)
    )
    return "\n".join(["question,A,B,C,D,answer,topic", *rows]).encode()


def timed_read(data, count):
    start = time.process_time()
    questions = read_bank(data).questions
    assert len(questions) == count
    return questions, time.process_time() - start


def seconds_by_format(count):
    questions, seconds = timed_read(table(count), count)
    found = {"csv": seconds}
    for name in ("gift", "moodle_xml"):
        _, found[name] = timed_read(write_bank(questions, {}, name, "en"), count)
    return found


if __name__ == "__main__":
    seconds_by_format(10)  # loads what is loaded once
    small, large = seconds_by_format(SMALL), seconds_by_format(LARGE)
    for name in small:
        ratio = (large[name] / LARGE) / (small[name] / SMALL)
        print(f"{name:11} {large[name]:5.1f} s of CPU; ratio for each question: {ratio:.2f}")
