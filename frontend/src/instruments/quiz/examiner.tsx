import { ListChecks } from "lucide-react";
import { lazy } from "react";
import { useTranslation } from "react-i18next";

import type { InstrumentPlugin } from "../../examiner/instrumentPlugin";
import { SelectField } from "../../ui/Field";
import { MODES } from "./name";

const StartOptions: InstrumentPlugin["StartOptions"] = ({ value, onChange }) => {
  const { t } = useTranslation("quiz");
  return (
    <SelectField
      label={t("mode")}
      options={[
        { value: "", label: t("asPublished") },
        ...MODES.map((mode) => ({ value: mode, label: t(`modes.${mode}`) })),
      ]}
      value={String(value.mode ?? "")}
      onChange={(mode) => onChange(mode ? { mode } : {})}
    />
  );
};

export default {
  Icon: () => <ListChecks />,
  StartOptions,
  LiveItem: lazy(() => import("./Live")),
} satisfies InstrumentPlugin;
