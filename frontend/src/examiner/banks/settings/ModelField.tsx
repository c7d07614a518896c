import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { SelectField } from "../../../ui/Field";
import { MODELS, problemsQuery } from "../records";
import type { Bind } from "./typed";

export function ModelField({ bank, bind }: { bank: string; bind: Bind }) {
  const { t } = useTranslation("banks");
  const model = useQuery(problemsQuery(bank, { offset: 0, limit: 1 })).data?.model;
  return (
    <SelectField
      {...bind("model")}
      label={t("settings.model")}
      hint={model ? t("settings.modelInUse", { model: t(`models.${model}`) }) : undefined}
      options={[
        { value: "", label: t("settings.modelFollows") },
        ...MODELS.map((value) => ({ value, label: t(`models.${value}`) })),
      ]}
    />
  );
}
