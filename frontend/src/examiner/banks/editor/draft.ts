import type { Schemas } from "../../../api/client";
import type { Language } from "../../../i18n/languages";
import { readDecimal, writeDecimal } from "../../../i18n/numbers";
import { isItem, type Question } from "../records";

export type Option = Schemas["AnswerOption"] & {
  /** Once it has been touched, this replaces an item's `value`. */
  typedValue?: string | undefined;
};

/** `first` and `second` are a value and its tolerance, or the two ends of a range. */
export interface TypedNumber {
  isRange: boolean;
  first: string;
  second: string;
  feedback?: string | null;
}

export const PARAMETERS = ["difficulty", "discrimination", "guess", "slip", "thresholds"] as const;
export type TypedParameters = Partial<Record<(typeof PARAMETERS)[number], string>>;

/** A question as it is typed. It holds answers for every kind, so changing the kind loses none. */
export interface Draft extends Omit<Question, "id" | "numbers"> {
  /** Of the question when typing began; null for a new one. */
  revision: number | null;
  options: Option[];
  truths: Option[];
  accepted: Schemas["AcceptedText"][];
  numbers: TypedNumber[];
  /** Once one of them has been touched, these replace `parameters`. */
  typedParameters?: TypedParameters;
  /** Likewise, for those of `asking`. */
  typedBounds?: Partial<Record<"low" | "high" | "step", string>>;
}

export interface DraftProps {
  draft: Draft;
  /** Takes a function of the draft as it stands when the change is made. */
  onChange: (change: (draft: Draft) => Partial<Draft>) => void;
}

export const BLANK_OPTION: Option = { text: "" };
export const BLANK_NUMBER: TypedNumber = { isRange: false, first: "", second: "" };

export function blankDraft(truthWords: string[]): Draft {
  return {
    revision: null,
    kind: "single",
    text: "",
    shuffle: true,
    options: Array<Option>(4).fill(BLANK_OPTION),
    truths: truthWords.map((text) => ({ text })),
    accepted: [{ text: "" }],
    numbers: [BLANK_NUMBER],
  };
}

export function draftOf(saved: Schemas["DraftQuestion"], blank: Draft, language: Language): Draft {
  const { options = [], accepted = [], numbers = [], ...rest } = saved.question;
  const typed = numbers.map(({ value, tolerance, low, high, feedback }) => ({
    isRange: value == null,
    first: writeDecimal(value ?? low, language),
    second: writeDecimal(value == null ? high : tolerance || null, language),
    feedback,
  }));
  const answers = {
    single: { options },
    multiple: { options },
    true_false: { truths: options },
    short_answer: { accepted },
    numerical: { numbers: typed },
  };
  const own = isItem(rest.kind) ? options.length > 0 && { options } : answers[rest.kind];
  const lists = Object.fromEntries(LISTS.map((name) => [name, spaced(rest[name])]));
  return { ...blank, ...rest, ...own, ...lists, revision: saved.revision };
}

export const LISTS = ["prerequisites", "skills", "tags", "enemies"] as const;

type Names = string[] | null | undefined;

const spaced = (names: Names) => names?.map((name, at) => (at > 0 ? ` ${name}` : name));
export const trimmed = (names: Names) => names?.map((name) => name.trim()).filter(Boolean);

const NOT_SENT = {
  revision: undefined,
  truths: undefined,
  options: undefined,
  accepted: undefined,
  numbers: undefined,
  typedParameters: undefined,
  typedBounds: undefined,
};

export function typedParametersOf(
  { typedParameters, parameters }: Draft,
  language: Language,
): TypedParameters {
  const write = (name: (typeof PARAMETERS)[number]) =>
    [parameters?.[name] ?? []]
      .flat()
      .map((value) => writeDecimal(value, language))
      .join("; ");
  return typedParameters ?? Object.fromEntries(PARAMETERS.map((name) => [name, write(name)]));
}

/** A parameter is never in thousands, so either mark is a decimal one. */
const readParameter = (text = "") => (text.trim() ? readDecimal(text, "uk") : undefined);

function parametersOf({ typedParameters: typed, parameters }: Draft): Question["parameters"] {
  if (!typed) return parameters;
  if (!Object.values(typed).join("").trim()) return null;
  const steps = (typed.thresholds ?? "").split(/[;\s]+/).flatMap((it) => readParameter(it) ?? []);
  const mean = steps.reduce((sum, step) => sum + step, 0) / steps.length;
  return {
    difficulty: steps.length ? mean : (readParameter(typed.difficulty) ?? NaN),
    discrimination: readParameter(typed.discrimination) ?? 1,
    guess: readParameter(typed.guess) ?? 0,
    slip: readParameter(typed.slip) ?? 0,
    thresholds: steps.length ? steps : null,
  };
}

const topScore = (options: Option[] = []) => 1 + Math.max(0, ...options.map((it) => it.score ?? 0));

export const canHaveSteps = ({ kind, options }: Pick<Draft, "kind" | "options">) =>
  kind === "multiple" || kind === "rating" || (kind === "single" && topScore(options) > 1);

/** Rows that were left blank are dropped. A blank row marked right stays, and is a fault. */
export function questionOf(draft: Draft, language: Language): Omit<Question, "id"> {
  const { kind } = draft;
  const parameters = parametersOf(draft);
  const options = draft.options
    .filter((it) => isShown(it) || it.correct || it.feedback)
    .map((it) => (it.score && (it.correct || kind !== "single") ? { ...it, score: null } : it));
  const hasSteps = canHaveSteps({ kind, options });
  const answers = {
    single: { options },
    multiple: { options },
    true_false: { options: draft.truths },
    short_answer: { accepted: draft.accepted.filter((it) => it.text.trim() || it.feedback) },
    numerical: {
      numbers: draft.numbers
        .filter((it) => (it.first + it.second).trim() || it.feedback)
        .map((it) => numberOf(it, language)),
    },
  };
  return {
    // Whatever else the question holds is saved as it was read.
    ...draft,
    ...NOT_SENT,
    ...(!isItem(kind) && answers[kind]),
    topic: draft.topic?.trim() || null,
    code: draft.code?.trim() || undefined,
    ...Object.fromEntries(LISTS.map((name) => [name, trimmed(draft[name])])),
    feedback: draft.feedback || null,
    parameters: parameters && !hasSteps ? { ...parameters, thresholds: null } : parameters,
  };
}

function numberOf({ isRange, first, second, feedback }: TypedNumber, language: Language) {
  const read = (text: string) => readDecimal(text, language);
  return isRange
    ? { low: read(first), high: read(second), feedback }
    : { value: read(first), tolerance: second.trim() ? read(second) : 0, feedback };
}

export const isShown = ({ text, picture }: Pick<Option, "text" | "picture">) =>
  !!(text.trim() || picture);

/** Why the question cannot be saved, as keys of texts. */
export function faultsOf(question: Omit<Question, "id">): string[] {
  const { options, accepted, numbers = [] } = question;
  const {
    difficulty = 0,
    discrimination = 1,
    guess = 0,
    slip = 0,
    thresholds,
  } = question.parameters ?? {};
  const faults = {
    badParameters: !(
      [difficulty, ...(thresholds ?? [])].every((logit) => Math.abs(logit) <= 20) &&
      discrimination > 0 &&
      discrimination <= 10 &&
      guess >= 0 &&
      guess < 0.6 &&
      slip >= 0 &&
      slip < 0.4
    ),
    badThresholds:
      thresholds &&
      (question.kind === "single"
        ? thresholds.length !== topScore(options)
        : thresholds.length > 9),
    noText: !isShown(question),
    fewOptions: options && options.length < 2,
    noKey: options ? !options.some((it) => it.correct) : !(accepted ?? numbers).length,
    blankAnswer: (options ?? accepted)?.some((it) => !isShown(it)),
    badNumber: numbers.some(({ value, tolerance = 0, low, high }) =>
      value == null ? !(Number(low) <= Number(high)) : Number.isNaN(value) || !(tolerance >= 0),
    ),
  };
  return Object.entries(faults).flatMap(([name, found]) => (found ? name : []));
}
