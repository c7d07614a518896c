import type { Schemas } from "../../api/client";
import type { Run, RunState } from "../session/run";
import type { Gesture, Item } from "../session/types";

/** It has nothing to solve, and is left with `proceed`. */
export const isBodiless = ({ kind }: Item) => kind === "instructions" || kind === "practice_review";

/** What the test-taker sees. An item behind its gate has not appeared. */
export function screenOf({ showing, paused }: RunState, isVisible = true): Schemas["Screen"] {
  if (!showing || showing.gate) return { item_id: null, stage: isVisible ? "between" : "hidden" };
  const stage = ({ open: "open", answered: "feedback", dismissed: "between" } as const)[
    showing.stage
  ];
  return { item_id: showing.item.id, stage: !isVisible ? "hidden" : paused ? "between" : stage };
}

/** A command that no longer fits the screen does nothing, so no unseen item is ever skipped. */
export function obey(run: Run, command: Schemas["Command"], gesture: Gesture): void {
  const state = run.snapshot();
  const { action, reason } = command;
  if (!state.showing || state.halt) return;
  if (action === "pause" || action === "resume") {
    if (state.paused === (action === "resume")) run.control({ event: action }, gesture);
    return;
  }
  const { stage, item_id } = screenOf(state);
  if (stage !== "open" || item_id !== command.item_id) return;
  if (isBodiless(state.showing.item)) {
    if (action === "proceed") run.leave({ proceed: true }, gesture);
  } else if (action === "skip" && reason) run.leave({ skip: reason }, gesture);
}
