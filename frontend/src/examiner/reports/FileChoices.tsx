import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Choices } from "../../ui/Choices";
import { Switch } from "../../ui/Switch";
import { useFields } from "../../ui/useFields";
import { LanguageField } from "../shell/language";
import { useReportQuery } from "../shell/reportQuery";

type Audience = Schemas["NewSignature"]["audience"];

const AUDIENCES = ["referrer", "family", "technical"] as const;

/** Whom a file is for, as a query and as the fields that set it. */
export function useFileChoices(first: Audience, hasAudiences = true) {
  const { t } = useTranslation("reports");
  const [chosen, bind] = useFields({ ...useReportQuery(), audience: first, with_items: false });
  const isTechnical = chosen.audience === "technical";
  const fields = (
    <>
      {hasAudiences && (
        <Choices
          {...bind("audience")}
          label={t("audience")}
          layout="cards"
          choices={AUDIENCES.map((value) => ({
            value,
            label: t(`audiences.${value}`),
            description: t(`audiences.${value}Holds`),
          }))}
        />
      )}
      <LanguageField {...bind("language")} label={t("language")} />
      {isTechnical && (
        <Switch
          label={t("withItems")}
          hint={t("withItemsHint")}
          isSelected={chosen.with_items}
          onChange={bind("with_items").onChange}
        />
      )}
    </>
  );
  return [{ ...chosen, with_items: isTechnical && chosen.with_items }, fields] as const;
}
