import { afterEach, expect, it, vi } from "vitest";

import { today } from "./dates";

afterEach(() => vi.useRealTimers());

it.each([
  ["2027-08-31", 6, "2028-02-29"],
  ["2027-08-31", 0, "2027-08-31"],
  ["2027-01-15", 6, "2027-07-15"],
])("counts from %s by %i months to %s", (day, months, expected) => {
  vi.setSystemTime(new Date(`${day}T23:30`));
  expect(today(months)).toBe(expected);
});
