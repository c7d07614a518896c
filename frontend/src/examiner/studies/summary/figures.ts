import type { Schemas } from "../../../api/client";
import { useFigures } from "../../shell/figures";

const NONE = "–";

export function useStatistics() {
  const { number } = useFigures();
  const interval = ([low, high]: number[], digits = 2) =>
    `[${number(low, digits)}; ${number(high, digits)}]`;
  return {
    number,
    interval,
    spread: (sample: Schemas["Sample"], digits = 2) =>
      sample.mean === null
        ? NONE
        : `${number(sample.mean, digits)} (${number(sample.standard_deviation, digits)})`,
    /** The difference with its interval, then t, p and d. */
    test: (test: Schemas["MeanDifference"] | null, digits = 2) =>
      test
        ? [
            `${number(test.difference, digits)} ${interval(test.interval, digits)}`,
            number(test.t),
            test.p < 0.001 ? `< ${number(0.001, 3)}` : number(test.p, 3),
            number(test.d),
          ]
        : [NONE, NONE, NONE, NONE],
  };
}
