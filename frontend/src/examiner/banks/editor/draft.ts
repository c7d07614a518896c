import type { Schemas } from "../../../api/client";
import type { Language } from "../../../i18n/languages";
import { readDecimal, writeDecimal } from "../../../i18n/numbers";
import { GAP, pictureUnder, type Shown, wordsOf } from "../../../instruments/quiz/content/rich";
import { hasParts, isItem } from "../kinds";
import type { Question } from "../records";

export type Option = Schemas["AnswerOption"] & {
  /** Once it has been touched, this replaces an item's `value`. */
  typedValue?: string | undefined;
};

/** `first` and `second` are a value and its tolerance, or the two ends of a range. */
interface TypedNumber extends Pick<
  Schemas["AcceptedNumber"],
  "feedback" | "feedback_rich" | "credit"
> {
  isRange: boolean;
  first: string;
  second: string;
}

/** One with no prompt is an answer that matches nothing. */
interface Pair {
  prompt: Shown;
  answer: string;
}

export const PARAMETERS = ["difficulty", "discrimination", "guess", "slip", "thresholds"] as const;
type TypedParameters = Partial<Record<(typeof PARAMETERS)[number], string>>;

/** A question as it is typed. It holds answers for every kind, so changing the kind loses none. */
export interface Draft extends Omit<Question, "id" | "numbers"> {
  /** Of the question when typing began; null for a new one. */
  revision: number | null;
  /** The passage as the server gave it, so that saving undoes no colleague's change to it. */
  passage_was?: Question["passage"];
  options: Option[];
  truths: Option[];
  accepted: Schemas["AcceptedText"][];
  numbers: TypedNumber[];
  pairs?: Pair[];
  /** By the number in the text. Each is typed as a question of its own. */
  gapDrafts?: Record<string, Draft>;
  weight?: number | undefined;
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
export const BLANK_PAIR: Pair = { prompt: { text: "" }, answer: "" };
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
    pairs: Array<Pair>(3).fill(BLANK_PAIR),
  };
}

/** Without the `picture` that the server fills in from the formatting. */
export const apart = <Own extends Shown>(shown: Own): Own => ({
  ...shown,
  picture: pictureUnder(shown),
});

export const aboutPassage = (saved: Question["passage"]) => ({
  passage: saved && apart(saved),
  passage_was: saved,
});

function answersOf(
  { options = [], accepted = [], numbers = [] }: Schemas["TextGap"],
  language: Language,
) {
  const typed = numbers.map(({ value, tolerance, low, high, ...rest }) => ({
    ...rest,
    isRange: value == null,
    first: writeDecimal(value ?? low, language),
    second: writeDecimal(value == null ? high : tolerance || null, language),
  }));
  if (options.length > 0) return { kind: "single" as const, options: options.map(apart) };
  if (accepted.length > 0) return { kind: "short_answer" as const, accepted };
  return numbers.length > 0 ? { kind: "numerical" as const, numbers: typed } : {};
}

function pairsOf({ prompts, options = [] }: Question): Pair[] {
  const spare = options.filter((_, at) => !prompts?.some(({ option }) => option === at));
  return [
    ...(prompts ?? []).map(({ option, ...prompt }) => ({
      prompt: apart(prompt),
      answer: options[option]?.text ?? "",
    })),
    ...spare.map(({ text }) => ({ ...BLANK_PAIR, answer: text })),
  ];
}

export function draftOf(saved: Schemas["DraftQuestion"], blank: Draft, language: Language): Draft {
  const { question, revision } = saved;
  const { kind, options, accepted, numbers, gaps, passage, if_right, if_wrong, ...rest } = question;
  const own =
    {
      true_false: { truths: options ?? [] },
      matching: { pairs: pairsOf(question) },
    }[kind as string] ?? answersOf({ options, accepted, numbers }, language);
  const gapDrafts = (gaps ?? []).map(({ case_sensitive, weight, ...gap }, at) => [
    at + 1,
    { ...blank, case_sensitive, weight, ...answersOf(gap, language) },
  ]);
  return {
    ...blank,
    ...apart(rest),
    ...own,
    ...Object.fromEntries(LISTS.map((name) => [name, spaced(rest[name])])),
    ...aboutPassage(passage),
    if_right: if_right && apart(if_right),
    if_wrong: if_wrong && apart(if_wrong),
    gapDrafts: Object.fromEntries(gapDrafts),
    kind,
    revision,
  };
}

/** Those that the text marks, by their numbers. */
export function gapsIn(draft: Draft): [number, Draft][] {
  const numbers = [...wordsOf(draft).matchAll(GAP)].map(([, number]) => Number(number));
  const blank: Draft = { ...blankDraft([]), kind: "short_answer" };
  return numbers
    .toSorted((one, other) => one - other)
    .map((it) => [it, draft.gapDrafts?.[it] ?? blank]);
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
  pairs: undefined,
  gapDrafts: undefined,
  weight: undefined,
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

const topScore = (options: Option[] = []) =>
  1 + new Set(options.flatMap((it) => it.credit ?? [])).size;

export const canHaveSteps = ({ kind, options }: Pick<Draft, "kind" | "options">) =>
  kind === "multiple" || kind === "rating" || (kind === "single" && topScore(options) > 1);

/** Rows that were left blank are dropped. A blank row marked right stays, and is a fault. */
function keysOf(draft: Draft, language: Language): Partial<Question> {
  const { kind, pairs = [] } = draft;
  if (kind === "true_false") return { options: draft.truths };
  if (kind === "short_answer")
    return { accepted: draft.accepted.filter((it) => it.text.trim() || it.feedback) };
  if (kind === "numerical") {
    const typed = draft.numbers.filter((it) => (it.first + it.second).trim() || it.feedback);
    return { numbers: typed.map((it) => numberOf(it, language)) };
  }
  if (kind === "matching") {
    const texts = [...new Set(pairs.map(({ answer }) => answer.trim()).filter(Boolean))];
    const prompts = pairs.filter(({ prompt }) => isShown(prompt));
    return {
      options: texts.map((text) => ({ text })),
      prompts: prompts.map(({ prompt, answer }) => ({
        ...prompt,
        option: texts.indexOf(answer.trim()),
      })),
    };
  }
  if (kind === "gaps") {
    const gap = ({ case_sensitive, weight, ...own }: Draft) => ({
      case_sensitive,
      weight,
      ...keysOf(own, language),
    });
    return { gaps: gapsIn(draft).map(([, own]) => gap(own)) };
  }
  const isKeyed = kind !== "ordering";
  const keepsCredit = ({ correct, credit }: Option) =>
    kind === "single"
      ? !correct && Number(credit) > 0 && Number(credit) < 1
      : kind === "multiple" && draft.partial_credit && Boolean(correct) === Number(credit) > 0;
  const options = draft.options
    .filter((it) => isShown(it) || (isKeyed && (it.correct || it.feedback)))
    .map((it) => (it.credit && !keepsCredit(it) ? { ...it, credit: null } : it));
  return { options: isKeyed ? options : options.map((it) => ({ ...it, correct: false })) };
}

export function questionOf(draft: Draft, language: Language): Omit<Question, "id"> {
  const parameters = parametersOf(draft);
  const keys = isItem(draft.kind) ? {} : keysOf(draft, language);
  const hasSteps = canHaveSteps({ kind: draft.kind, options: keys.options ?? [] });
  return {
    // Whatever else the question holds is saved as it was read.
    ...draft,
    ...NOT_SENT,
    prompts: undefined,
    ...keys,
    topic: draft.topic?.trim() || null,
    code: draft.code?.trim() || undefined,
    ...Object.fromEntries(LISTS.map((name) => [name, trimmed(draft[name])])),
    feedback: draft.feedback || null,
    parameters: parameters && !hasSteps ? { ...parameters, thresholds: null } : parameters,
  };
}

function numberOf({ isRange, first, second, ...rest }: TypedNumber, language: Language) {
  const read = (text: string) => readDecimal(text, language);
  return isRange
    ? { ...rest, low: read(first), high: read(second) }
    : { ...rest, value: read(first), tolerance: second.trim() ? read(second) : 0 };
}

export const isShown = ({ text, picture, rich }: Shown) => !!(text.trim() || picture || rich);

const hasKey = ({ options, accepted, numbers = [] }: Schemas["TextGap"]) =>
  options ? options.some((it) => it.correct) : (accepted ?? numbers).some((it) => !it.credit);

/** Why the question cannot be saved, as keys of texts. */
export function faultsOf(question: Omit<Question, "id">): string[] {
  const { kind, text, rich, options, prompts, gaps } = question;
  const keyed: Schemas["TextGap"][] = gaps ?? [question];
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
    fewOptions: keyed.some(({ options }) => options && options.length < 2),
    noKey: (!hasParts(kind) || gaps) && keyed.some((it) => !hasKey(it)),
    blankAnswer: keyed.some((it) =>
      (it.options ?? it.accepted)?.some((answer) => !isShown(answer)),
    ),
    badNumber: keyed
      .flatMap(({ numbers = [] }) => numbers)
      .some(({ value, tolerance = 0, low, high }) =>
        value == null ? !(Number(low) <= Number(high)) : Number.isNaN(value) || !(tolerance >= 0),
      ),
    noMatch: prompts && (prompts.length === 0 || prompts.some(({ option }) => option < 0)),
    badGaps:
      gaps &&
      (gaps.length === 0 ||
        gapsIn({ ...blankDraft([]), text, rich }).some(([number], at) => number !== at + 1)),
  };
  return Object.entries(faults).flatMap(([name, found]) => (found ? name : []));
}
