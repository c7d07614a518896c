import { useTranslation } from "react-i18next";

import { SelectField } from "../../ui/Field";

const MINUTES = [0, 1, 2, 5, 10];

export function RestField({
  value,
  onChange,
}: {
  value: number;
  onChange: (seconds: number) => void;
}) {
  const { t } = useTranslation("batteries");
  const options = [...new Set([...MINUTES, value / 60])].map((minutes) => ({
    value: String(Math.round(60 * minutes)),
    label: minutes ? t("rest.least", { minutes: Math.ceil(minutes) }) : t("rest.free"),
  }));
  return (
    <SelectField
      label={t("rest.label")}
      options={options}
      value={String(value)}
      onChange={(seconds) => onChange(Number(seconds))}
    />
  );
}
