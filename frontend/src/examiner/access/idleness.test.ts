// @vitest-environment jsdom
import { afterEach, expect, it, vi } from "vitest";

import { idleSeconds, noteActivity } from "./idleness";

afterEach(() => vi.useRealTimers());

it("goes on counting after the clock is set back", () => {
  vi.useFakeTimers({ now: new Date("2031-01-01") });
  noteActivity();
  vi.setSystemTime(new Date("2030-01-01"));
  expect(idleSeconds()).toBe(0);
  vi.advanceTimersByTime(90_000);
  expect(idleSeconds()).toBe(90);
});
