"""The default policy's mixture of sharp and graded people as a `Fit`, and back."""

from collections.abc import Sequence

from halfsplit_engine.calibration.fit import Fit, FittedItem
from halfsplit_engine.calibration.knowledge import in_order, matched, rates_in, stored_prior
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.rules import KnowledgeRules
from halfsplit_engine.contract.knowledge import GradedItem, KnowledgeMixture
from halfsplit_engine.files.answers import AnswerFile
from halfsplit_engine.files.structures.named import NamedStructure
from halfsplit_engine.instruments.shared.mixture_model import STRUCTURED
from halfsplit_engine.kst.fitting.blim import distinct_patterns, population_for
from halfsplit_engine.kst.fitting.em import Rates
from halfsplit_engine.kst.fitting.levels import assumed_difficulty
from halfsplit_engine.kst.fitting.mixture import MixtureModel, fit_mixture
from halfsplit_engine.kst.fitting.mixture_checks import mixture_findings
from halfsplit_engine.kst.fitting.sample import Sample
from halfsplit_engine.kst.mixture import GRADED


def fit_kinds_of_people(file: AnswerFile, named: NamedStructure, current: Fit | None) -> Fit:
    named, scores = matched(named, file)
    ids, population = named.items, population_for(named.structure)
    patterns, counts = distinct_patterns(scores, file.counts.astype(float))
    sample = Sample.of_scores(patterns.repeat(counts.astype(int), axis=0))
    rates = Rates.usual(len(ids))
    if current:
        earlier = rates_in(current, ids)
        rates = Rates(earlier.slip, earlier.guess)
    has_graded = current and current.parts and current.parts.graded
    start = mixture_in(current, ids) if current and has_graded else _assumed(named, rates)
    fit = fit_mixture(MixtureModel(ids, population, rates, start), sample)

    mixture, errors = fit.mixture(), fit.errors.rates
    states, levels, difficulty = stored_prior(population, fit.states, ids)
    graded = mixture.graded[0]
    return Fit(
        model="mixture",
        people=sample.people,
        answers=int(sample.answers.sum()),
        log_likelihood=fit.weighing.log_likelihood,
        converged=fit.converged,
        population={f"{part.kind}_share": part.share for part in mixture.sharp}
        | {
            f"{GRADED}_share": sum(part.share for part in mixture.graded),
            f"{GRADED}_mean": graded.mean,
            f"{GRADED}_sd": graded.deviation,
            f"{GRADED}_slope": graded.slope,
        },
        findings=mixture_findings(fit, keyed=True),
        items=[
            FittedItem(
                id=name,
                answers=int(sample.answers[at]),
                difficulty=difficulty[at],
                slip=fit.rates.slip[at],
                guess=fit.rates.guess[at],
                graded_difficulty=item.difficulty,
                graded_guess=item.guess,
                standard_errors={
                    "slip": errors.slip[at],
                    "guess": errors.guess[at],
                    "graded_difficulty": item.uncertainty,
                },
            )
            for at, (name, item) in enumerate(mixture.items.items())
        ],
        states=states,
        levels=levels,
        parts=mixture.model_copy(update={"items": {}}),
    )


def _assumed(named: NamedStructure, rates: Rates) -> KnowledgeMixture:
    """As for a quiz that was never calibrated."""
    rules = KnowledgeRules()
    difficulty, middle = assumed_difficulty(named.structure)
    guesses = rates.guess.clip(*rules.guess_range)
    items = {
        name: GradedItem(difficulty=level, guess=guess, uncertainty=rules.difficulty_uncertainty)
        for name, level, guess in zip(named.items, difficulty, guesses, strict=True)
    }
    graded = [it.model_copy(update={"mean": it.mean + middle}) for it in rules.mixture.graded]
    return rules.mixture.model_copy(update={"graded": graded, "items": items})


def mixture_in(fit: Fit, ids: Sequence[str]) -> KnowledgeMixture:
    """In a `blim` fit everybody obeys the structure."""
    if fit.parts is None:
        return STRUCTURED
    items = {}
    for name, item in zip(ids, in_order(fit, ids), strict=True):
        fields = {"difficulty": item.graded_difficulty, "guess": item.graded_guess}
        try:
            items[name] = GradedItem.model_validate(
                fields | {"uncertainty": item.standard_errors.get("graded_difficulty")}
            )
        except ValueError as error:
            detail = f"In the earlier fit, item {item.id} lacks valid graded parameters."
            raise Refused("bad_option", detail) from error
    return fit.parts.model_copy(update={"items": items})
