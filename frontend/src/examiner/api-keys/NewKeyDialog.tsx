import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Checkboxes } from "../../ui/Checkboxes";
import { TextField } from "../../ui/Field";
import { Notice } from "../../ui/Notice";
import { Switch } from "../../ui/Switch";
import { api, useChange } from "../api";
import { MAX_NAME } from "../banks/records";
import { FormDialog } from "../shell/FormDialog";
import { SecretDialog } from "../shell/SecretDialog";

export const RIGHTS = ["reads_results", "erases_users"] as const;

interface Props {
  offered: { name: string; label: string }[];
  onClose: () => void;
}

export function NewKeyDialog({ offered, onClose }: Props) {
  const { t } = useTranslation("api-keys");
  const [app, setApp] = useState("");
  const [instruments, setInstruments] = useState<string[]>([]);
  const [tried, setTried] = useState(false);
  const [rights, setRights] = useState({ reads_results: false, erases_users: false });
  const body = { app, instruments, ...rights };
  const add = useChange(() => unwrap(api.POST("/api/v1/api-keys", { body })));

  if (add.isSuccess) {
    const texts = { warning: t("shownOnce"), label: t("key"), done: t("stored") };
    return <SecretDialog title={add.data.app} secret={add.data.key} {...texts} onClose={onClose} />;
  }
  return (
    <FormDialog
      title={t("add")}
      change={add}
      submitLabel={t("create")}
      onSubmit={() => (instruments.length > 0 ? add.mutate() : setTried(true))}
      onClose={onClose}
    >
      <TextField
        label={t("app")}
        hint={t("appHint")}
        value={app}
        onChange={setApp}
        maxLength={MAX_NAME}
        isRequired
        autoFocus
      />
      <Checkboxes
        label={t("scope")}
        choices={offered.map(({ name, label }) => ({ value: name, label }))}
        value={instruments}
        onChange={setInstruments}
      />
      {RIGHTS.map((right) => (
        <Switch
          key={right}
          label={t(`rights.${right}`)}
          hint={t(`rightHints.${right}`)}
          isSelected={rights[right]}
          onChange={(on) => setRights({ ...rights, [right]: on })}
        />
      ))}
      {tried && instruments.length === 0 && (
        <Notice tone="danger" role="alert">
          {t("noScope")}
        </Notice>
      )}
    </FormDialog>
  );
}
