"""What a blueprint costs a step, and how long a bank's simulation takes."""

import statistics
import time

import numpy as np

from benchmarks.targets import conclude, judge
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.instruments.quiz.design import Crowd
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.instruments.quiz.rehearsal import simulate_designs
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.sessions.session import Session

MOST_STEP_MS, MOST_SIMULATION_SECONDS = 50, 3


def bank(size: int, **settings: object) -> QuizContent:
    rng = np.random.default_rng(size)
    questions: list[JsonObject] = [
        {
            "id": str(number),
            "kind": "true_false",
            "text": f"Question {number}",
            "options": [{"text": "True", "correct": True}, {"text": "False"}],
            "topic": f"Topic {number % 10}",
            "tags": [f"Tag {tag}" for tag in rng.choice(20, 2, replace=False)],
            "parameters": {
                "difficulty": rng.normal(),
                "discrimination": rng.uniform(0.6, 1.8),
                "guess": 0.2,
            },
        }
        for number in range(size)
    ]
    return QuizContent(questions=questions, model="3pl", settings=settings)


def step_times(content: QuizContent) -> list[float]:
    form, times = compile_definition(content.definition("1")), []
    for seed in range(8):
        session = Session(form, Setup(seed=seed, policy="default"))
        pupil = form.simulate_taker("typical", np.random.default_rng(seed))
        shown = session.present()
        while shown:
            entry = LoggedStep(shown=shown, step=pupil.respond(shown), server_ms=0)
            began = time.perf_counter()
            session.apply(entry)
            shown = session.present()
            times.append(1000 * (time.perf_counter() - began))
    return times


def simulation(content: QuizContent) -> tuple[str, float]:
    began = time.perf_counter()
    [design] = simulate_designs([content.model_dump(mode="json")], Crowd(), lambda _: None).designs
    seconds = time.perf_counter() - began
    return f"1,000 people, {design.mean_length:.0f} of 300 items each: {seconds:.1f} s", seconds


def main() -> None:
    rules = [{"of": "topic", "name": f"Topic {n}", "least": 2, "most": 4} for n in range(10)]
    rules += [{"of": "tag", "name": f"Tag {n}", "least": 1, "most": 4} for n in range(20)]
    free, ruled = (step_times(bank(500, precision=None, blueprint=it)) for it in (None, rules))
    median = statistics.median(ruled)
    figures = (
        f"A step with 500 items and 30 rules: {median:.1f} ms at the median, "
        f"{max(ruled):.0f} at worst; {median / statistics.median(free):.0f} times one without"
    )
    judge(figures, f"under {MOST_STEP_MS} ms", median < MOST_STEP_MS)
    figures, seconds = simulation(bank(300))
    judge(figures, f"under {MOST_SIMULATION_SECONDS} s", seconds < MOST_SIMULATION_SECONDS)
    print(simulation(bank(300, precision=None))[0])


if __name__ == "__main__":
    main()
    conclude()
