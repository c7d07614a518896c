import { useTranslation } from "react-i18next";

import { Choices } from "../../ui/Choices";
import type { StartOptionValues } from "../instrumentPlugin";
import type { Instrument } from "./instruments";

export const RESPONDENTS = ["self", "parent", "teacher", "other"] as const;

interface Props {
  instrument: Instrument;
  /** A session's options. */
  value: StartOptionValues;
  onChange: (value: StartOptionValues) => void;
}

/** Nothing, unless it is a questionnaire that someone else may answer. */
export function RespondentField({ instrument: { respondents }, value, onChange }: Props) {
  const { t } = useTranslation();
  if (!respondents?.some((each) => each !== "self")) return null;
  return (
    <Choices<string>
      label={t("respondent.label")}
      layout="row"
      choices={respondents.map((each) => ({ value: each, label: t(`respondent.${each}`) }))}
      value={String(value.respondent ?? respondents[0])}
      onChange={(respondent) => onChange({ ...value, respondent })}
    />
  );
}

/** Such as "Worries (Parent)". */
export function useWithRespondent() {
  const { t } = useTranslation();
  return (name: string, respondent: unknown) =>
    typeof respondent === "string" && respondent !== "self"
      ? `${name} (${t(`respondent.${respondent}`)})`
      : name;
}
