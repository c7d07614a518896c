import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { SelectField, TextField } from "../../ui/Field";
import { Switch } from "../../ui/Switch";
import { useFields } from "../../ui/useFields";
import { RESPONDENTS } from "../sessions/Respondent";

/** How the REDCap project is set up, and the fields that ask. */
export function useRedcapProject() {
  const { t } = useTranslation(["exports", "common"]);
  const [typed, bind] = useFields({
    respondent: "self" as (typeof RESPONDENTS)[number],
    repeats: false,
    events: "",
  });
  const project: Partial<Schemas["ExportRequest"]> = {
    redcap_respondent: typed.respondent,
    redcap_repeats: typed.repeats,
    redcap_events: typed.events.toLowerCase().match(/[a-z0-9_]+/g) ?? [],
  };
  const fields = (
    <>
      <SelectField
        {...bind("respondent")}
        label={t("common:respondent.label")}
        options={RESPONDENTS.map((value) => ({ value, label: t(`common:respondent.${value}`) }))}
      />
      <TextField {...bind("events")} label={t("redcap.events")} hint={t("redcap.eventsHint")} />
      <Switch
        label={t("redcap.repeats")}
        isSelected={typed.repeats}
        onChange={bind("repeats").onChange}
      />
    </>
  );
  return [project, fields] as const;
}
