import type { Schemas } from "../../api/client";

export type NextItem = Schemas["NextItem"];
export type Item = Schemas["Item"];
export type Step = Schemas["Step"];
export type Outcome = Schemas["Outcome"];
export type InputKind = NonNullable<Step["input"]>;
export type SkipReason = NonNullable<Step["skip"]>;

/** What a step says. The runner adds when and how it was given. */
export type Action = Omit<Step, "elapsed_ms" | "input" | "unseen">;

/** When and how someone acted. */
export interface Gesture {
  /** The event's own timestamp. */
  time: number;
  /** Left out for the examiner's actions: a result lists the test-taker's kinds of input. */
  input?: InputKind;
}
