"""Main scores in words and figures."""

from halfsplit_engine.contract.change import Change
from halfsplit_engine.contract.norms import Ranged, Standing
from halfsplit_engine.contract.rounding import decimals_of, own_decimals
from halfsplit_engine.contract.scores import Measurement
from halfsplit_reporting.wording import Wording


def figure(say: Wording, value: float, decimals: int = 2, signed: bool = False) -> str:
    rounded = round(value, decimals)
    size = say.number(abs(rounded), decimals)
    return f"−{size}" if rounded < 0 else f"+{size}" if signed and rounded > 0 else size


def trimmed(say: Wording, value: float) -> str:
    """With as few decimals as it needs, up to two."""
    return figure(say, value, next((n for n in (0, 1) if round(value, n) == round(value, 2)), 2))


def span(say: Wording, low: float, high: float, decimals: int, signed: bool = False) -> str:
    low_text, high_text = (figure(say, end, decimals, signed) for end in (low, high))
    return say("compared.span", low=low_text, high=high_text)


def measure_name(say: Wording, score: Measurement) -> str:
    return say(
        f"compared.measure.{score.measure}", total=int(score.limits[1]) if score.limits else 0
    )


def score_and_interval(say: Wording, score: Measurement) -> list[str]:
    assert score.interval
    decimals = own_decimals(score)
    return [figure(say, score.value, decimals), span(say, *score.interval, decimals)]


def with_interval(say: Wording, score: Measurement) -> str:
    return "{} ({})".format(*score_and_interval(say, score))


def with_unit(say: Wording, score: Measurement) -> str:
    """On two lines, for a table that has no column for what is measured."""
    value, interval = score_and_interval(say, score)
    if score.measure == "items_mastered" and score.limits:
        value = say("out_of", part=value, whole=int(score.limits[1]))
    elif score.measure == "d_prime":
        value = f"d′ {value}"
    return f"{value}\n({interval})"


def at_most(say: Wording, score: Measurement) -> str:
    assert score.at_most is not None
    return say("compared.at_most", bound=figure(say, score.at_most, decimals_of(score)))


def change_figures(
    say: Wording, earlier: Measurement, later: Measurement, change: Change
) -> tuple[str, str, str, str]:
    """Observed, practice, net and its interval, which add up from the scores as printed."""
    decimals = max(own_decimals(earlier), own_decimals(later))
    observed = round(later.value, decimals) - round(earlier.value, decimals)
    practice = round(change.practice or 0, decimals)
    net, unit = observed - practice, 10.0**-decimals
    # An interval that leaves out 0 must not be rounded onto it.
    low = max(change.net.low, unit) if change.net.low > 0 else change.net.low
    high = min(change.net.high, -unit) if change.net.high < 0 else change.net.high
    return (
        figure(say, observed, decimals, signed=True),
        "–" if change.practice is None else figure(say, practice, decimals, signed=True),
        figure(say, net, decimals, signed=True),
        span(say, min(low, net), max(high, net), decimals, signed=True),
    )


def percentile(say: Wording, value: float) -> str:
    """No sample tells a rarer score from these ends."""
    if value < 0.1:
        return "<" + say.number(0.1, 1)
    if value > 99.9:
        return ">" + say.number(99.9, 1)
    return say.number(value, 0 if 9.95 <= value <= 99 else 1)


def percentile_span(say: Wording, ranged: Ranged) -> str:
    return say("compared.span", low=percentile(say, ranged.low), high=percentile(say, ranged.high))


def percentile_of(say: Wording, found: Standing) -> str:
    """A table of percentiles says only that a score lies beyond its last one."""
    sign = {"below": "<", "above": ">", None: ""}[found.beyond_table]
    return sign + percentile(say, found.percentile.value).lstrip("<>" if sign else "")


def standing(say: Wording, found: Standing) -> str:
    return f"{percentile_of(say, found)} ({percentile_span(say, found.percentile)})"
