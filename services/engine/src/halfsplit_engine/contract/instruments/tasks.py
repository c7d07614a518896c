"""The cognitive tasks' items, steps and result."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool

from halfsplit_engine.contract.base import Milliseconds, Schema, optional

LONGEST_BLOCK = 100
PLEASANTNESS_POINTS = 7
OWN_SCALE = "own_scale"  # the flag of a run whose options left the calibration behind

_LEVELS = (
    "In plt, the per cent of trials that the better shape wins; in cpt, ms until the mask; in "
    "flanker, 0 congruent, 1 neutral, 2 partial and 3 incongruent; otherwise the load."
)

Scoring = Literal["default", "paper"]
BlockReason = Literal["fixed", "opening", "informative", "guessing_check"]
TrialVerdict = Literal["correct", "incorrect", "unanswered", "void"]
DisplayName = Literal["blank", "fixation", "stimulus", "mask", "delay", "probe", "feedback"]
Count = Annotated[int, Field(strict=True, ge=0, le=1_000_000)]


class TaskDisplay(Schema):
    """One of the screens that each trial of a block goes through."""

    name: DisplayName
    duration_ms: float | None = Field(description="None lasts until the response.")
    response: Literal["ignored", "taken", "ends_display"] = "ignored"


class TaskTrial(Schema):
    symbols: list[str] = Field(description="What is shown, place by place. Empty is a bare place.")
    probe: str | None = optional("Shown after the delay.")
    rewarded: int | None = optional(
        "The response that earns positive feedback. Only in blocks with a feedback display, where "
        "its absence means that no response is wanted, or in sopt that any new shape is."
    )


class TaskBlock(Schema):
    trials: list[TaskTrial]
    displays: list[TaskDisplay]
    responses: int = Field(description="How many there are to choose from.")
    back: int | None = optional("In nback, how many words back a match lies.")
    answered: int = Field(default=0, description="Trials already received.")
    progress: float = Field(description="The share of this phase done before the block.")
    announce: bool = Field(description="Wait until the person is ready before starting.")
    instructions: str | None = optional(
        "A study's own words, in plain text, to show while waiting."
    )
    check_device: bool = Field(
        description="A client with a screen now sends `device`, and gets a block that suits it. "
        "Any other may ignore this."
    )


class Pleasantness(Schema):
    """Answer with `choice`, from 0 (very unpleasant), or decline with `proceed`."""

    points: int


class TrialResponse(Schema):
    response: Count | None = Field(description="From 0. None if there was no response.")
    response_ms: Milliseconds | None = optional("From the first display that takes a response.")
    stimulus_ms: Milliseconds | None = optional("As observed. The planned time, if left out.")
    dropped_frames: Count = 0
    lost_focus: StrictBool = False


class DeviceCheck(Schema):
    frame_ms: Annotated[
        float, Field(strict=True, ge=1, le=1000, description="Time between frames.")
    ]
    late_share: Annotated[float, Field(strict=True, ge=0, le=1)] = Field(
        default=0, description="Of the frames measured."
    )
    width: Count | None = optional("Of the window, in CSS pixels.")
    height: Count | None = optional("Of the window, in CSS pixels.")


class TaskOptions(Schema):
    harder_levels: StrictBool = False
    target_standard_error: Annotated[float, Field(strict=True, gt=0, le=2)] | None = None
    scoring: Scoring = "default"
    pleasantness: StrictBool = True
    levels: Annotated[list[float], Field(min_length=1, max_length=12)] | None = None
    rounds: Annotated[int, Field(strict=True, ge=1, le=50)] | None = None
    block_trials: Annotated[int, Field(strict=True, ge=4, le=LONGEST_BLOCK)] | None = None
    durations_ms: dict[DisplayName, Annotated[int, Field(strict=True, ge=100, le=30_000)]] = {}
    instructions: Annotated[str, Field(max_length=1000, pattern=r"^[^\x00]*$")] = ""


class TaskDesign(Schema):
    """What a task's options come to."""

    levels: list[float] = Field(description=f"Of the fixed form, once in each round. {_LEVELS}")
    rounds: int
    block_trials: int | None = Field(description="None where the level sets it.")
    durations_ms: dict[str, float] = Field(description="Of the screens whose time can be set.")


class TaskForecast(Schema):
    usual: TaskDesign
    design: TaskDesign
    offered_levels: list[float]
    trials: int = Field(description="This and the next two are means of simulated people.")
    minutes: float = Field(description="With the tutorial, if it is given.")
    standard_error: float = Field(description="If people follow the calibration.")
    extrapolated_levels: list[float] = Field(description="Those chosen beyond the calibrated ones.")
    own_scale: list[str] = Field(
        description="The options that leave the calibration behind. With any, scores are on a "
        "scale of their own, which has no norms and is not compared with the usual one."
    )


class TrialRecord(Schema):
    block: int = Field(description="The block's number, from 1. Void blocks have one too.")
    trial: int = Field(description="The trial's number in its block, from 1.")
    level: float = Field(description=f"The block's planned level. {_LEVELS}")
    scored_level: float = Field(description="The level as observed: in cpt, the stimulus's time.")
    extrapolated: bool = Field(description="The level lies outside the calibrated ones.")
    reason: BlockReason = Field(description="Why the block was given at this level.")
    symbols: list[str] = Field(description="What was shown, place by place.")
    probe: str | None = Field(description="The letter asked about, in sternberg.")
    target: bool | None = Field(description="Whether this was a target, where there are targets.")
    rewarded: int | None = Field(
        description="The side that gave positive feedback in plt: 0 is left and 1 right."
    )
    response: int | None = Field(
        description="In plt and flanker, 0 is left and 1 right. In sternberg, 0 is no and 1 yes. "
        "In cpt, the place from 0 at the left to 3. In sopt, the picked shape's place in "
        "`symbols`, from 0. In nback, 0 is a press. Empty is no response."
    )
    response_ms: float | None = Field(description="From the onset of the stimulus or probe.")
    responded: bool = Field(description="A response came within the time allowed.")
    verdict: TrialVerdict = Field(description="Accuracy. Void trials are kept, never counted.")
    score: bool | None = Field(
        description="What entered the estimate, if anything: accuracy, or in plt whether the "
        "choice was win-stay or lose-shift."
    )
    skipped: bool = Field(description="The examiner skipped the rest of the block.")
    planned_stimulus_ms: float | None = Field(description="The longest the stimulus was to stay.")
    stimulus_ms: float | None = Field(description="How long it stayed, by the frame clock.")
    dropped_frames: int = Field(description="Frames that the browser missed during the trial.")
    lost_focus: bool = Field(description="Another window had the keyboard during the trial.")
    input: str | None = Field(description="Touch, mouse, pen or keyboard.")
    estimate: float = Field(description="Ability after the trial.")
    standard_error: float = Field(description="Its posterior standard deviation.")


class Estimate(Schema):
    estimate: float = Field(description="The estimate.")
    standard_error: float = Field(description="Its standard error.")


class LevelSummary(Schema):
    """What was observed at one level, with no model."""

    level: float = Field(description=f"The task's difficulty level. {_LEVELS}")
    extrapolated: bool = Field(description="It lies outside the calibrated levels.")
    trials: int = Field(description="Counted at this level.")
    accuracy: float = Field(description="The share of them that were correct.")
    score_rate: float | None = Field(description="The share of scored trials with `score` true.")
    median_response_ms: float | None = Field(description="Of correct responses.")
    hit_rate: float | None = Field(description="Of targets, where there are targets.")
    false_alarm_rate: float | None = Field(description="Of the other trials.")
    d_prime: float | None = Field(description="With 0.5 added to each of the four counts.")
    criterion: float | None = Field(description="C. Above 0 leans towards 'not a target'.")


class Expectation(Schema):
    """The share of scored trials that the model expects this person to get right at a level."""

    level: float
    accuracy: float


class Effect(Schema):
    estimate: float = Field(description="The estimate.")
    interval: tuple[float, float] = Field(description="Its 95% interval.")


class Contrast(Effect):
    baseline: float = Field(description="What is subtracted.")
    compared: float = Field(description="What it is subtracted from.")


class TaskMeasures(Schema):
    """Times are of correct responses. None is a measure that the task or the run cannot give."""

    typical_response_ms: Effect | None = optional("1000 / speed, the time at `speed_level`.")
    speed_level: float | None = optional("The level at which speed is taken.")
    response_sd_ms: float | None = optional("The SD of response times, within levels.")
    response_variation: float | None = optional("That SD over the mean time.")
    omissions: int | None = optional("Trials that called for a response and got none in time.")
    responses_due: int | None = optional("Trials that called for a response.")
    commissions: int | None = optional("Responses that were to be withheld, in cpt and nback.")
    withholdings_due: int | None = optional("Trials that called for no response.")
    wrong_places: int | None = optional("Targets marked in the wrong place, in cpt.")
    flanker_effect_ms: Contrast | None = optional("Median time, incongruent less congruent.")
    flanker_effect_accuracy: Contrast | None = optional("Accuracy, incongruent less congruent.")
    left_less_right_ms: Contrast | None = optional("Median time by the target's side, in cpt.")
    left_less_right_hits: Contrast | None = optional("Hit rate by the target's side, in cpt.")
    scanning_slope_ms: Effect | None = optional("The time that a letter adds, in sternberg.")
    post_error_slowing_ms: Effect | None = optional(
        "After a wrong response less after a right one."
    )
    second_half_ms: Effect | None = optional("Time in the second half less the first, by level.")
    second_half_accuracy: Effect | None = optional("Accuracy likewise. Below 0 is a decline.")


class TaskResult(TaskMeasures):
    valid: bool = Field(description="False when a flag says that the estimate is no finding.")
    estimate: float = Field(
        description="Ability, averaged over the calibrated levels: d' in cpt, sternberg and "
        "nback, and a probit in the others. In plt it is how far choices follow the last "
        "feedback, where higher is not always better."
    )
    standard_error: float = Field(description="Of the estimate.")
    interval: tuple[float, float] = Field(description="95%.")
    criterion: Estimate | None = Field(description="C. Above 0 leans towards 'not a target'.")
    slope: Estimate | None = Field(description="The person slope, if the calibration has one.")
    log_odds_against_guessing: float = Field(
        description="High when guessing fits the answers badly."
    )
    scoring: Scoring = Field(description="The rule by which trials entered the estimate.")
    default_calibration: bool = Field(description="False once a fit has replaced it.")
    calibrated_levels: list[float]
    expected: list[Expectation] = Field(description="At the easiest and hardest calibrated level.")
    scored_trials: int = Field(description="Those that entered the estimate.")
    stop_reason: str | None = Field(
        description="Why the policy gave no more blocks. `earlier_rules` is a rescored log that "
        "ended under other rules."
    )
    target_standard_error: float | None = Field(description="Under the `top-up` policy.")
    device: DeviceCheck | None = Field(description="The latest check.")
    pleasantness: int | None = Field(description="From 1, very unpleasant, to 7, very pleasant.")
    levels: list[LevelSummary]
    records: list[TrialRecord] = Field(description="The test trials, in order.")


TASKS = ("plt", "cpt", "flanker", "sternberg", "sopt", "nback")

ITEM_FIELDS = {"block": TaskBlock, "pleasantness": Pleasantness}
STEP_FIELDS = {
    "trials": Annotated[list[TrialResponse], Field(min_length=1, max_length=LONGEST_BLOCK)],
    "device": DeviceCheck,
}
