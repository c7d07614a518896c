import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { TextField } from "../../ui/Field";
import { Hint } from "../../ui/Layout";
import { Switch } from "../../ui/Switch";
import { useFields } from "../../ui/useFields";
import { api, useChange } from "../api";
import { FormDialog } from "../shell/FormDialog";
import { changeStudy, type Protocol, type Study } from "./records";

function TitleField(props: { value: string; onChange: (title: string) => void }) {
  const { t } = useTranslation("studies");
  return (
    <TextField
      {...props}
      label={t("name")}
      hint={t("nameHint")}
      maxLength={120}
      isRequired
      autoFocus
    />
  );
}

/** From the template, unless there is a protocol to copy. */
export function NewStudyDialog({
  protocol,
  onClose,
}: {
  protocol?: Protocol;
  onClose: () => void;
}) {
  const { t } = useTranslation("studies");
  const navigate = useNavigate();
  const [title, setTitle] = useState("");
  const add = useChange(
    () => unwrap(api.POST("/api/v1/studies", { body: { title, protocol } })),
    ({ id }) => void navigate({ to: `/studies/${id}/protocol` }),
  );
  return (
    <FormDialog title={t("add")} change={add} onSubmit={() => add.mutate()} onClose={onClose}>
      <TitleField value={title} onChange={setTitle} />
      {!protocol && <Hint>{t("template")}</Hint>}
    </FormDialog>
  );
}

export function EditStudyDialog({ study, onClose }: { study: Study; onClose: () => void }) {
  const { t } = useTranslation("studies");
  const [{ archived }, bind, form] = useFields({ title: study.title, archived: study.archived });
  const save = useChange(() => changeStudy(study.id, form.changes()), onClose);
  return (
    <FormDialog title={study.title} change={save} onSubmit={() => save.mutate()} onClose={onClose}>
      <TitleField {...bind("title")} />
      <Switch
        label={t("shell:archived")}
        hint={t("archiveHint")}
        isSelected={archived}
        onChange={bind("archived").onChange}
      />
    </FormDialog>
  );
}
