import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { useInstrumentTexts } from "../sessions/instruments";
import { useWithRespondent } from "../sessions/Respondent";

export function range([from, to]: number[]): string {
  return from === to ? `${from}` : `${from}–${to}`;
}

/** The server gives 0 for people whose age is not recorded, such as a class. */
export function useAges(): (span: number[]) => string {
  const { t } = useTranslation("norms");
  return (span) => (span[0] === 0 ? t("noAge") : range(span));
}

/** Such as "Tower · Ages 9–13 · version 1". */
export function useScoreName(score: Schemas["Scored"]): string {
  const { t } = useTranslation("norms");
  const texts = useInstrumentTexts([score.instrument])(score.instrument);
  const form = score.form && texts.form(score.form);
  const version = score.version && t("version", { number: score.version });
  const speed = score.measure === "speed" && t("score.speed");
  const name = useWithRespondent()(score.title ?? texts.name, score.informant);
  return [name, speed, form, version].filter(Boolean).join(" · ");
}
