import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";

type Summary = Schemas["QuizSummary"];

/** The pupil and the teacher read a result in the same words. */
export function useResultWords() {
  const { t, i18n } = useTranslation("quiz");
  const logit = new Intl.NumberFormat(i18n.language, {
    minimumFractionDigits: 2,
    maximumFractionDigits: 2,
  }).format;
  return {
    logit,
    percent: (percent: number) => t("percent", { share: percent / 100 }),
    levelRange: ({ level_low, level_high }: Summary) =>
      [...new Set([level_low, level_high])].map((level) => t(`levels.${level}`)).join(" – "),
    estimate: (result: Summary) =>
      t("result.interval", {
        estimate: logit(result.estimate),
        low: logit(result.interval_low),
        high: logit(result.interval_high),
      }),
    verdict: ({ passed, pass_is_clear }: Pick<Schemas["Mark"], "passed" | "pass_is_clear">) =>
      t(`verdicts.${passed ? "passed" : "failed"}${pass_is_clear ? "" : "Narrowly"}`),
  };
}
