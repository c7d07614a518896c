/** A questionnaire's settings as their fields hold them. */
import type { Schemas } from "../../../api/client";
import type { Language } from "../../../i18n/languages";
import { readDecimal, writeDecimal } from "../../../i18n/numbers";

type Saved = Schemas["QuestionnaireSettings"];

export interface TypedBand {
  start: string;
  label: string;
}

const typedBands = (bands: Schemas["ScoreBand"][] = [], language: Language): TypedBand[] =>
  bands.map(({ start, label }) => ({ start: writeDecimal(start, language), label }));

export const typedRule = (rule: Schemas["ScaleRule"], language: Language) => ({
  name: rule.name,
  method: rule.method ?? "sum",
  missing: String(rule.most_missing ?? 0),
  hiddenIsLowest: rule.hidden_is_lowest ?? false,
  error: writeDecimal(rule.standard_error, language),
  bands: typedBands(rule.bands, language),
});

export type TypedRule = ReturnType<typeof typedRule>;

export const typedScoring = (saved: Saved | null | undefined, language: Language) => ({
  isQuestionnaire: Boolean(saved),
  adaptive: saved?.adaptive ?? false,
  respondents: saved?.respondents ?? ["self"],
  rules: (saved?.scales ?? []).map((rule) => typedRule(rule, language)),
  tBands: typedBands(saved?.t_score_bands, language),
  recordField: saved?.record_field ?? "record_id",
});

export function scoringOf(typed: ReturnType<typeof typedScoring>, language: Language) {
  const bandsOf = (bands: TypedBand[]) =>
    bands.map(({ start, label }) => ({ start: readDecimal(start, language), label: label.trim() }));
  const scoring: Saved = {
    adaptive: typed.adaptive,
    respondents: typed.respondents,
    scales: typed.rules.map(({ name, method, missing, hiddenIsLowest, error, bands }) => ({
      name,
      method,
      most_missing: Number(missing),
      hidden_is_lowest: hiddenIsLowest,
      standard_error: error.trim() ? readDecimal(error, language) : null,
      bands: bandsOf(bands),
    })),
    t_score_bands: bandsOf(typed.tBands),
    record_field: typed.recordField,
  };
  return typed.isQuestionnaire ? scoring : null;
}
