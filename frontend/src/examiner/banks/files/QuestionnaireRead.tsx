import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import { SelectField } from "../../../ui/Field";
import type { Reading } from "./Parameters";

interface Props {
  read: Schemas["QuestionnaireRead"] | null | undefined;
  reading: Reading;
  onChange: (reading: Reading) => void;
}

export function QuestionnaireRead({ read, reading, onChange }: Props) {
  const { t } = useTranslation("banks");
  // The choice stays while the next preview loads.
  const [forms, setForms] = useState<string[]>([]);
  if (read && read.forms.length > forms.length) setForms(read.forms);
  const scales = Object.entries(read?.scales ?? {}).map(([name, items]) => `${name} (${items})`);
  return (
    <>
      {forms.length > 1 && (
        <SelectField
          label={t("reading.form")}
          options={["", ...forms].map((value) => ({ value, label: value || t("questions.any") }))}
          value={reading.form ?? ""}
          onChange={(form) => onChange({ ...reading, form: form || undefined })}
        />
      )}
      {read && (
        <p>
          {scales.length > 0
            ? t("reading.scales", { scales: scales.join(", ") })
            : t("reading.noScales")}
        </p>
      )}
    </>
  );
}
