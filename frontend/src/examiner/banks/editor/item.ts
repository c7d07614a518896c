/** What a questionnaire's item needs beyond a question's draft. */
import type { Language } from "../../../i18n/languages";
import { readDecimal, writeDecimal } from "../../../i18n/numbers";
import type { Question } from "../records";
import { type Draft, faultsOf, isShown, type Option, questionOf, trimmed } from "./draft";

export const BOUNDS = ["low", "high", "step"] as const;

const has =
  (...kinds: Question["kind"][]) =>
  (kind: Question["kind"]) =>
    kinds.includes(kind);
export const hasOptions = has("rating", "choice", "checklist");
export const hasPoints = has("rating", "checklist");
export const hasBounds = has("number", "slider");
export const canBeScored = has("rating", "checklist", "number", "slider");

export const blankItem = (blank: Draft): Draft => ({
  ...blank,
  kind: "rating",
  options: [0, 1, 2, 3].map((value) => ({ text: "", value })),
});

/** The next item is usually the next row of the same scale. */
export function likeItem({ kind, options, asking, typedBounds }: Draft): Partial<Draft> {
  const { matrix, scales, low, high, step, labels, form } = asking ?? {};
  const unflagged = options.map((option) => ({ ...option, flagged: null }));
  return {
    kind,
    options: unflagged,
    typedBounds,
    asking: { matrix, scales, low, high, step, labels, form },
  };
}

export const typedValueOf = ({ typedValue, value }: Option, language: Language) =>
  typedValue ?? writeDecimal(value, language);

export const typedBound = (draft: Draft, name: (typeof BOUNDS)[number], language: Language) =>
  draft.typedBounds?.[name] ?? writeDecimal(draft.asking?.[name], language);

/** What its kind has no use for is left out. */
export function itemOf(draft: Draft, language: Language): Omit<Question, "id"> {
  const { kind, asking = {} } = draft;
  const read = (typed: string | undefined, saved: number | null | undefined) =>
    typed === undefined ? saved : typed.trim() ? readDecimal(typed, language) : null;
  const text = (typed: string | null | undefined) => typed?.trim() || null;
  const options = draft.options.filter(isShown).map(({ typedValue, ...option }) => ({
    ...option,
    value: hasPoints(kind) ? read(typedValue, option.value) : null,
    code: text(option.code),
  }));
  const bounds = BOUNDS.map((name) => [
    name,
    hasBounds(kind) ? read(draft.typedBounds?.[name], asking?.[name]) : null,
  ]);
  const wordings = Object.entries(asking?.wordings ?? {}).filter(([, words]) => text(words));
  const question = questionOf(draft, language);
  return {
    ...question,
    parameters: kind === "rating" ? question.parameters : null,
    options: hasOptions(kind) ? options : [],
    asking: {
      ...asking,
      ...Object.fromEntries(bounds),
      show_if: text(asking?.show_if),
      heading: text(asking?.heading),
      note: text(asking?.note),
      matrix: text(asking?.matrix),
      wordings: wordings.length > 0 ? Object.fromEntries(wordings) : null,
      labels: kind === "slider" ? trimmed(asking?.labels) : null,
      scales: canBeScored(kind) ? trimmed(asking?.scales) : null,
      is_reversed: canBeScored(kind) && Boolean(asking?.is_reversed),
    },
  };
}

export function itemFaultsOf(item: Omit<Question, "id">): string[] {
  const { kind, options = [], asking, parameters } = item;
  const { low, high, step } = asking ?? {};
  const values = options.flatMap(({ value }) => value ?? []);
  const steps = new Set(values).size - 1;
  const isCounted = Boolean(asking?.scales?.length || asking?.is_reversed);
  const codes = options.flatMap(({ code }) => code ?? []);
  const faults = {
    fewOptions: hasOptions(kind) && options.length < (kind === "checklist" ? 1 : 2),
    badPoints:
      values.some(Number.isNaN) ||
      (kind === "rating" ? steps < 1 : kind === "checklist" && isCounted && !values.some(Boolean)),
    repeatedCode: new Set(codes).size < codes.length,
    badBounds: !((low ?? -Infinity) < (high ?? Infinity) && (step ?? 1) > 0),
    noBounds:
      (kind === "slider" || (kind === "number" && isCounted)) && (low == null || high == null),
    manyLabels: (asking?.labels?.length ?? 0) > 3,
    badThresholds: parameters && (parameters.thresholds?.length ?? 1) !== steps,
  };
  const shared = faultsOf(item).filter((name) => name === "noText" || name === "badParameters");
  return [...shared, ...Object.entries(faults).flatMap(([name, found]) => (found ? name : []))];
}
