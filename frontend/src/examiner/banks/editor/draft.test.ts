import { expect, it } from "vitest";

import { readDecimal } from "../../../i18n/numbers";
import { blankDraft, draftOf, faultsOf, questionOf } from "./draft";

const blank = blankDraft(["True", "False"]);
const options = [
  { text: "a", correct: true, feedback: "Yes." },
  { text: "", picture: { id: "1f", alt: "b" }, correct: true },
];
const numbers = [
  { value: 1.234, tolerance: 1e-7, feedback: "Close." },
  { low: -2.5, high: 0 },
];

it.each([
  { kind: "single", options, shuffle: false, parameters: { difficulty: 1.2, discrimination: 2 } },
  { kind: "multiple", options, parameters: { difficulty: 0, thresholds: [-1, 1] } },
  { kind: "true_false", options: [{ text: "Vero" }, { text: "Falso", correct: true }] },
  { kind: "short_answer", accepted: [{ text: "Na", feedback: "Yes." }], case_sensitive: true },
  { kind: "numerical", numbers },
])("opens and saves a $kind question unchanged, in every language", (answers) => {
  const question = { text: "Q\nr", topic: "T", level: "high", feedback: "F", ...answers };
  for (const language of ["en", "it", "uk"]) {
    const draft = draftOf({ revision: 3, question: { id: "1", ...question } }, blank, language);
    expect(questionOf(draft, language)).toMatchObject(question);
    expect(faultsOf(questionOf(draft, language))).toEqual([]);
  }
});

it.each([
  [{ text: " " }, ["noText", "fewOptions", "noKey"]],
  [{ options: [{ text: "a" }, { text: "b" }, { text: "", correct: true }] }, ["blankAnswer"]],
  [{ kind: "true_false" }, ["noKey"]],
  [{ kind: "short_answer" }, ["noKey"]],
  [{ kind: "numerical", numbers: [{ isRange: true, first: "2", second: "1" }] }, ["badNumber"]],
  [{ kind: "numerical", numbers: [{ isRange: false, first: "", second: "1" }] }, ["badNumber"]],
])("names what is missing from %j", (typed, faults) => {
  expect(faultsOf(questionOf({ ...blank, text: "Q", ...typed }, "en"))).toEqual(faults);
});

it.each([
  ["2,75", "en", 2.75],
  ["1.250", "en", 1.25],
  ["1,250", "en", NaN],
  ["1.250", "it", NaN],
  ["1,250", "uk", 1.25],
  [" −0.5 ", "it", -0.5],
  ["0x10", "en", NaN],
  ["1e999", "en", NaN],
  ["", "en", NaN],
])("reads %j in %s as %d", (typed, language, number) => {
  expect(readDecimal(typed, language)).toBe(number);
});
