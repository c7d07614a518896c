import type { Schemas } from "../../api/client";
import type { Language } from "../../i18n/languages";
import { readDecimal, writeDecimal } from "../../i18n/numbers";

export type Item = Schemas["ShownItem"];
type Reply = Schemas["ItemReply"];

/** The options that are chosen, or what stands in the field. */
export interface Entry {
  choices: number[];
  text: string;
}

export const BLANK: Entry = { choices: [], text: "" };

export const isBlank = ({ choices, text }: Entry) => choices.length === 0 && text.trim() === "";

export function entryOf(reply: Reply | undefined, language: Language): Entry {
  const text = reply?.text ?? reply?.date ?? writeDecimal(reply?.number, language);
  return { choices: reply?.choices ?? [], text };
}

export function inWords({ options }: Item, { choices = [], number, text, date }: Reply): string {
  const chosen = choices.map((choice) => options[choice]?.text).join("; ");
  return chosen || String(number ?? text ?? date ?? "");
}

/** A slider's text is never typed, so its comma never groups thousands. */
export const numberIn = ({ kind }: Item, text: string, language: Language) =>
  readDecimal(text, kind === "slider" ? "uk" : language);

const LARGEST = 1e9;
const UNSTORABLE = /\0|\p{Surrogate}/gu;

/** As the server would judge it, since a refused step halts the session. */
export function faultOf(item: Item, entry: Entry, language: Language): string | undefined {
  if (isBlank(entry)) return item.is_optional ? undefined : "missing";
  if (item.kind === "date") return /^[12]\d{3}-\d\d-\d\d$/.test(entry.text) ? undefined : "date";
  if (item.kind !== "number" && item.kind !== "slider") return undefined;
  const number = numberIn(item, entry.text, language);
  if (Number.isNaN(number)) return "number";
  if (number < (item.low ?? -LARGEST)) return item.low == null ? "number" : "low";
  if (number > (item.high ?? LARGEST)) return item.high == null ? "number" : "high";
  const steps = item.step ? (number - (item.low ?? 0)) / item.step : 0;
  if (Math.abs(steps - Math.round(steps)) > 1e-7) return item.step === 1 ? "whole" : "step";
  return undefined;
}

/** None while it is blank or cannot be read. */
export function replyOf(item: Item, entry: Entry, language: Language): Reply | undefined {
  const { id, kind } = item;
  if (isBlank(entry) || faultOf(item, entry, language)) return undefined;
  if (kind === "date") return { id, date: entry.text };
  if (kind === "free_text") return { id, text: entry.text.replace(UNSTORABLE, "") };
  if (item.options.length > 0) return { id, choices: entry.choices };
  return { id, number: numberIn(item, entry.text, language) };
}
