import type { Schemas } from "../../api/client";

type Kind = Schemas["Question"]["kind"];

const WITH_PARTS = ["matching", "ordering", "gaps"] as const;
export const KINDS = [
  "single",
  "multiple",
  "true_false",
  "short_answer",
  "numerical",
  ...WITH_PARTS,
] as const;
export const hasParts = (kind: Kind) => WITH_PARTS.some((each) => each === kind);
export const ITEM_KINDS = [
  "rating",
  "choice",
  "checklist",
  "number",
  "slider",
  "free_text",
  "date",
  "instruction",
] as const;
type ItemKind = (typeof ITEM_KINDS)[number];

/** Of a questionnaire, and so without a key. */
export const isItem = (kind: Kind): kind is ItemKind => ITEM_KINDS.some((each) => each === kind);
