import { useTranslation } from "react-i18next";

import { TextField } from "../../../ui/Field";
import { Card, Columns, Hint } from "../../../ui/Layout";
import type { DraftProps, LISTS } from "./draft";

const MAX_CODE = 64;
const SEPARATORS = /[,;]/g;

/** The draft keeps spaces and empty names as typed, until the question is saved. */
export function NamesField({
  name,
  draft,
  onChange,
}: DraftProps & { name: (typeof LISTS)[number] }) {
  const { t } = useTranslation("banks");
  return (
    <TextField
      label={t(`editor.${name}`)}
      hint={t(`editor.${name}Hint`)}
      autoComplete="off"
      value={draft[name]?.join(",") ?? ""}
      onChange={(text) => onChange(() => ({ [name]: text.split(SEPARATORS) }))}
    />
  );
}

export function StructureFields({ draft, onChange }: DraftProps) {
  const { t } = useTranslation("banks");
  return (
    <Card title={t("editor.structure")}>
      <Hint>{t("editor.structureHint")}</Hint>
      <Columns>
        <TextField
          label={t("editor.code")}
          hint={t("editor.codeHint")}
          autoComplete="off"
          maxLength={MAX_CODE}
          value={draft.code ?? ""}
          onChange={(code) => onChange(() => ({ code: code.replace(SEPARATORS, "") }))}
        />
        <NamesField name="prerequisites" draft={draft} onChange={onChange} />
      </Columns>
      <NamesField name="skills" draft={draft} onChange={onChange} />
    </Card>
  );
}
