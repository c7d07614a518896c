import { useTranslation } from "react-i18next";

import { SelectField } from "../../ui/Field";

const ENCODINGS = [
  "utf-8",
  "windows-1252",
  "windows-1251",
  "windows-1250",
  "windows-1253",
  "windows-1254",
  "macroman",
] as const;
export type Encoding = (typeof ENCODINGS)[number];

interface Props {
  value: Encoding | undefined;
  onChange: (value: Encoding | undefined) => void;
}

/** For a text file whose letters came out wrong. */
export function EncodingField({ value, onChange }: Props) {
  const { t } = useTranslation("shell");
  return (
    <SelectField
      label={t("encoding.label")}
      hint={t("encoding.hint")}
      options={(["", ...ENCODINGS] as const).map((it) => ({
        value: it,
        label: t(`encoding.${it || "detected"}`),
      }))}
      value={value ?? ""}
      onChange={(chosen) => onChange(chosen || undefined)}
    />
  );
}
