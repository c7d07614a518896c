import { useSuspenseQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { Checkbox } from "../../../ui/Checkbox";
import { Disclosure } from "../../../ui/Disclosure";
import { TextField, WholeNumberField } from "../../../ui/Field";
import { Card, Columns, Hint } from "../../../ui/Layout";
import { Switch } from "../../../ui/Switch";
import { RESPONDENTS } from "../../sessions/Respondent";
import { LENGTH_RANGE, problemsQuery } from "../records";
import { Blueprint } from "./Blueprint";
import { ModelField } from "./ModelField";
import { MoreSettings } from "./MoreSettings";
import { Bands, Scales } from "./Scales";
import type { Bind } from "./typed";

interface Props {
  bank: string;
  bind: Bind;
  topics: string[];
}

export function QuestionnaireFields({ bank, bind, topics }: Props) {
  const { t } = useTranslation("banks");
  const { scales = [] } = useSuspenseQuery(problemsQuery(bank, { offset: 0, limit: 1 })).data;
  const [respondents, adaptive] = [bind("respondents"), bind("adaptive")];
  function choose(who: (typeof RESPONDENTS)[number], isChosen: boolean) {
    const others = respondents.value.filter((each) => each !== who);
    if (isChosen || others.length > 0) respondents.onChange(isChosen ? [...others, who] : others);
  }
  return (
    <>
      <Card title={t("common:respondent.label")}>
        <Columns>
          {RESPONDENTS.map((who) => (
            <Checkbox
              key={who}
              label={t(`common:respondent.${who}`)}
              checked={respondents.value.includes(who)}
              onChange={(isChosen) => choose(who, isChosen)}
            />
          ))}
        </Columns>
        <Hint>{t("scoring.respondentsHint")}</Hint>
      </Card>
      <Scales bind={bind} named={scales} />
      <Card title={t("scoring.tScore")}>
        <Hint>{t("scoring.tScoreHint")}</Hint>
        <Switch
          label={t("scoring.adaptive")}
          hint={t("scoring.adaptiveHint")}
          isSelected={adaptive.value}
          onChange={adaptive.onChange}
        />
        {adaptive.value && (
          <WholeNumberField
            {...bind("longest")}
            {...LENGTH_RANGE}
            label={t("settings.longest")}
            isRequired
          />
        )}
        <Bands {...bind("tBands")} />
        <Disclosure title={t("settings.more")}>
          <ModelField bank={bank} bind={bind} />
          {adaptive.value && <MoreSettings bind={bind} topics={topics} />}
          {adaptive.value && <Blueprint bind={bind} topics={topics} />}
          <TextField
            {...bind("recordField")}
            label={t("scoring.recordField")}
            validate={(name) => (/^[a-z]\w{0,99}$/.test(name) ? null : t("scoring.badField"))}
          />
        </Disclosure>
      </Card>
    </>
  );
}
