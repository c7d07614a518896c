import { useNavigate } from "@tanstack/react-router";
import { Upload } from "lucide-react";
import { useState } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Choices } from "../../ui/Choices";
import { Disclosure } from "../../ui/Disclosure";
import { SelectField, TextField } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Card, Columns, Hint, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { Switch } from "../../ui/Switch";
import { api, sending, useChange } from "../api";
import { isWholeDay, midnight } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { fitPath, nameOf, type Subject } from "./records";

type Model = NonNullable<Schemas["NewCalibration"]["model"]>;

const MODELS: Model[] = ["rasch", "2pl", "3pl", "graded", "gpcm"];
const TRIAL_COLUMNS = ["person", "condition", "correct"];
const MORE_TRIAL_COLUMNS: Record<string, string[]> = {
  cpt: ["target"],
  nback: ["target"],
  sternberg: ["target"],
  sopt: ["block"],
  plt: ["block", "better_side", "rewarded_side"],
};
const DEFAULTS = {
  turn: "first" as "first" | "latest",
  from: "",
  to: "",
  include_stopped: false,
  include_practised: false,
};

type Selection = typeof DEFAULTS;

export function NewFit({ subject }: { subject: Subject }) {
  const { t } = useTranslation("calibration");
  const navigate = useNavigate();
  const [source, setSource] = useState<"sessions" | "file">("sessions");
  const [model, setModel] = useState<Model | "same">("same");
  const [selection, setSelection] = useState(DEFAULTS);
  const start = useChange(
    (file: File | undefined) => {
      const asked = { ...nameOf(subject), model: model === "same" ? undefined : model };
      if (file) {
        const params = { query: asked };
        return unwrap(api.POST("/api/v1/calibration-uploads", { params, ...sending(file) }));
      }
      const { from, to, ...rest } = selection;
      const sessions = { ...rest, since: midnight(from), before: midnight(to, 1) };
      return unwrap(api.POST("/api/v1/calibrations", { body: { ...asked, sessions } }));
    },
    ({ id }) => void navigate({ to: fitPath(id) }),
  );
  const columns = TRIAL_COLUMNS.concat(MORE_TRIAL_COLUMNS[subject.instrument] ?? []).join(", ");
  const hasNobody = subject.people === 0 && !selection.include_stopped;

  return (
    <Card title={t("new.title")}>
      <Form onSubmit={() => start.isPending || source === "file" || start.mutate(undefined)}>
        {subject.takes_files && (
          <Choices
            label={t("source.label")}
            layout="row"
            choices={(["sessions", "file"] as const).map((value) => ({
              value,
              label: t(`source.${value}`),
            }))}
            value={source}
            onChange={setSource}
          />
        )}
        {source === "file" ? (
          <>
            <p>{t(`new.file.${subject.family}`, { columns })}</p>
            <Hint>{t("new.fileKept")}</Hint>
          </>
        ) : hasNobody ? (
          <Notice>{t("new.nobody")}</Notice>
        ) : (
          <p>
            {t("completedBy", { count: subject.people })}. {t(`new.rule.${selection.turn}`)}
          </p>
        )}
        {(source === "sessions" || subject.takes_model) && (
          <Disclosure title={t("new.options")}>
            {subject.takes_model && (
              <SelectField
                label={t("new.model")}
                hint={t("new.modelHint")}
                options={(["same", ...MODELS] as const).map((value) => ({
                  value,
                  label: t(`models.${value}`),
                }))}
                value={model}
                onChange={setModel}
              />
            )}
            {source === "sessions" && <SelectionFields value={selection} onChange={setSelection} />}
          </Disclosure>
        )}
        <ErrorNotice error={start.error} namespace="calibration" />
        <Row>
          {source === "file" ? (
            <FileTrigger
              acceptedFileTypes={[".csv", ".tsv", ".txt", ".xlsx"]}
              onSelect={(files) => files?.[0] && start.mutate(files[0])}
            >
              <Button variant="primary" isPending={start.isPending}>
                <Upload />
                {t("new.upload")}
              </Button>
            </FileTrigger>
          ) : (
            <Button
              type="submit"
              variant="primary"
              isPending={start.isPending}
              isDisabled={hasNobody}
            >
              {t("new.start")}
            </Button>
          )}
        </Row>
        <Hint>{t("new.harmless")}</Hint>
      </Form>
    </Card>
  );
}

function SelectionFields(props: { value: Selection; onChange: (value: Selection) => void }) {
  const { t } = useTranslation("calibration");
  const { value } = props;
  const change = (part: Partial<Selection>) => props.onChange({ ...value, ...part });
  const dayField = (name: "from" | "to") => (
    <TextField
      type="date"
      label={t(`new.${name}`)}
      value={value[name]}
      onChange={(day) => change({ [name]: day })}
      validate={(day) => {
        if (day && !isWholeDay(day)) return t("new.badYear");
        return name === "to" && day && day < value.from ? t("new.badOrder") : null;
      }}
    />
  );
  return (
    <>
      <Choices
        label={t("new.turn")}
        layout="row"
        choices={(["first", "latest"] as const).map((turn) => ({
          value: turn,
          label: t(`new.${turn}`),
        }))}
        value={value.turn}
        onChange={(turn) => change({ turn })}
      />
      <Columns>
        {dayField("from")}
        {dayField("to")}
      </Columns>
      <Switch
        label={t("new.stopped")}
        isSelected={value.include_stopped}
        onChange={(include_stopped) => change({ include_stopped })}
      />
      <Switch
        label={t("new.practised")}
        hint={t("new.practisedHint")}
        isSelected={value.include_practised}
        onChange={(include_practised) => change({ include_practised })}
      />
    </>
  );
}
