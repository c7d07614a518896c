import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import { Choices } from "../../../ui/Choices";
import { SelectField } from "../../../ui/Field";
import { Table } from "../../../ui/Table";
import type { Encoding } from "../../shell/EncodingField";

export interface Reading {
  encoding?: Encoding | undefined;
  without_passages?: number[];
  overwrite_edits?: boolean;
  keep_both?: boolean;
  form?: string | undefined;
  letters?: "options" | "parameters";
  model?: "graded" | "gpcm";
  scaling?: number;
}

interface Props {
  reading: Reading;
  onChange: (reading: Reading) => void;
}

export const QUESTIONS = { letters_ambiguous: "letters", model_ambiguous: "model" } as const;
const ANSWERS = { letters: ["options", "parameters"], model: ["graded", "gpcm"] };
const SCALINGS = [1, 1.7, 1.702];
const SHOWN = 5;

/** What the file left open. It stays, so that an answer can be changed. */
export function OpenQuestions({
  asked,
  reading,
  onChange,
}: Props & { asked?: "letters" | "model" }) {
  const { t } = useTranslation("banks");
  return Object.values(QUESTIONS)
    .filter((name) => name === asked || reading[name])
    .map((name) => (
      <Choices<string>
        key={name}
        label={t(`reading.ask.${name}`)}
        choices={ANSWERS[name].map((value) => ({
          value,
          label: t(name === "model" ? `models.${value}` : `reading.${value}`),
        }))}
        value={reading[name] ?? null}
        onChange={(value) => onChange({ ...reading, [name]: value })}
      />
    ));
}

export function ParametersRead({
  preview,
  reading,
  onChange,
}: Props & { preview: Schemas["ImportPreview"] }) {
  const { t } = useTranslation("banks");
  const { parameters: read, matched, sample } = preview;
  if (!read) return null;
  const hasSteps = read.model === "graded" || read.model === "gpcm";
  const names = hasSteps
    ? (["discrimination", "thresholds"] as const)
    : (["discrimination", "difficulty", "guess", "slip"] as const);
  const rows = sample.slice(0, SHOWN).map(({ code, text, parameters: given }) => [
    code ?? text.slice(0, 40),
    ...names.map((name) =>
      [given?.[name] ?? given?.difficulty ?? []]
        .flat()
        .map((value) => t("figure", { value }))
        .join("; "),
    ),
  ]);
  return (
    <>
      <p>
        {t("reading.columns", {
          columns: read.columns.join(", "),
          model: t(`models.${read.model}`),
        })}{" "}
        {read.intercepts && t("reading.intercepts")} {matched && t(`reading.matched.${matched}`)}
      </p>
      <SelectField
        label={t("reading.scaling")}
        hint={t("reading.scalingHint")}
        options={[...new Set([...SCALINGS, read.scaling])].map((value) => ({
          value: String(value),
          label: `D = ${t("figure", { value })}`,
        }))}
        value={String(read.scaling)}
        onChange={(value) => onChange({ ...reading, scaling: Number(value) })}
      />
      {rows.length > 0 && (
        <Table
          caption={t("reading.sample")}
          columns={[
            { title: t("editor.text") },
            ...names.map((name) => ({ title: t(`parameters.${name}`), align: "end" as const })),
          ]}
          rows={rows}
        />
      )}
    </>
  );
}
