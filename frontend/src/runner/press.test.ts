import { expect, it, vi } from "vitest";

import { timeOf } from "./press";

it.each([
  [59_700, 59_700],
  [0, 60_000],
  [1_800_000_000_000, 60_000],
  [1000, 60_000],
])("at 60 s, takes an event stamped %i to have happened at %i", (timeStamp, time) => {
  vi.spyOn(performance, "now").mockReturnValue(60_000);
  expect(timeOf({ timeStamp })).toBe(time);
});
