import { expect, it, vi } from "vitest";

import { useFigures } from "./figures";

vi.mock("./language", () => ({ useLanguage: () => "it" }));

it("writes a true minus sign, no negative zero, and a dash for no figure", () => {
  const { number, signed } = useFigures();
  expect([-1.5, -0.001, null].map((value) => number(value))).toEqual(["−1,50", "0,00", "–"]);
  expect(signed(0.25)).toBe("+0,25");
});
