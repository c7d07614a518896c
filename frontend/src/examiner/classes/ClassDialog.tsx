import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { SelectField, TextField } from "../../ui/Field";
import { Switch } from "../../ui/Switch";
import { useFields } from "../../ui/useFields";
import { api, useChange } from "../api";
import { MAX_NAME } from "../banks/records";
import { FormDialog } from "../shell/FormDialog";
import { LanguageField, useLanguage } from "../shell/language";
import { changeClass, OWN_TIME_ZONE, type SchoolClass } from "./records";

interface Props {
  /** Without it, a class is added. */
  existing?: SchoolClass;
  onDone: (saved: SchoolClass) => void;
  onClose: () => void;
}

export function ClassDialog({ existing, onDone, onClose }: Props) {
  const { t } = useTranslation("classes");
  const own = useLanguage();
  const [{ archived, ...body }, bind, form] = useFields({
    name: existing?.name ?? "",
    language: existing?.language ?? own,
    time_zone: existing?.time_zone ?? OWN_TIME_ZONE,
    archived: existing?.archived ?? false,
  });
  const save = useChange(
    () =>
      existing
        ? changeClass(existing.id, form.changes())
        : unwrap(api.POST("/api/v1/classes", { body })),
    onDone,
  );
  return (
    <FormDialog
      title={existing?.name ?? t("add")}
      change={save}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <TextField {...bind("name")} label={t("name")} maxLength={MAX_NAME} isRequired autoFocus />
      <LanguageField {...bind("language")} label={t("language")} />
      <SelectField
        {...bind("time_zone")}
        label={t("timeZone")}
        options={[
          ...new Set([body.time_zone, OWN_TIME_ZONE, "UTC", ...Intl.supportedValuesOf("timeZone")]),
        ]
          .sort()
          .map((value) => ({ value, label: value }))}
      />
      {existing && (
        <Switch
          label={t("shell:archived")}
          hint={t("archiveHint")}
          isSelected={archived}
          onChange={bind("archived").onChange}
        />
      )}
    </FormDialog>
  );
}
