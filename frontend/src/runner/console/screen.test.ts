import { expect, test, vi } from "vitest";

import type { Schemas } from "../../api/client";
import type { Run } from "../session/run";
import type { Gesture } from "../session/types";
import { obey } from "./screen";

const SKIP = { action: "skip", item_id: "a", reason: "unable" } as const;

function taken(command: Schemas["Command"], showing: object, paused = false) {
  const step = vi.fn();
  const state = {
    paused,
    showing: { item: { id: "a", kind: "tower" }, stage: "open", ...showing },
  };
  const run = { snapshot: () => state, leave: step, control: step };
  obey(run as unknown as Run, command, {} as Gesture);
  return step.mock.calls.map(([action]) => action as unknown);
}

test("skips the item that the examiner saw", () => {
  expect(taken(SKIP, {})).toEqual([{ skip: "unable" }]);
});

test.each([
  ["the next item", { item: { id: "b", kind: "tower" } }],
  ["an item that was just answered", { stage: "answered" }],
  ["an item behind its gate", { gate: "start" }],
])("never skips %s", (_, showing) => {
  expect(taken(SKIP, showing)).toEqual([]);
});

test("pauses and resumes only where that changes something", () => {
  expect(taken({ action: "pause" }, {})).toEqual([{ event: "pause" }]);
  expect(taken({ action: "pause" }, {}, true)).toEqual([]);
  expect(taken({ action: "resume" }, {}, true)).toEqual([{ event: "resume" }]);
  expect(taken({ action: "resume" }, {})).toEqual([]);
});
