import { useLanguage } from "./language";

type Figure = number | null | undefined;

/** With a true minus sign, never a negative zero, and a dash where there is no figure. */
export function useFigures() {
  const language = useLanguage();
  const format = (value: Figure, options: Intl.NumberFormatOptions) =>
    value == null
      ? "–"
      : value.toLocaleString(language, { signDisplay: "negative", ...options }).replace("-", "−");
  const fixed = (digits: number) => ({
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  return {
    number: (value: Figure, digits = 2) => format(value, fixed(digits)),
    /** Without trailing zeros, for a figure that someone typed or imported. */
    brief: (value: Figure) => format(value, { maximumFractionDigits: 2 }),
    signed: (value: Figure, digits = 2) =>
      format(value, { ...fixed(digits), signDisplay: "exceptZero" }),
    percent: (value: Figure, digits = 0) =>
      format(value, { style: "percent", maximumFractionDigits: digits }),
  };
}
