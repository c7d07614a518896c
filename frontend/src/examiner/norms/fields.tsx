import { useSuspenseQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { SelectField, TextField } from "../../ui/Field";
import { Card, Columns, Hint } from "../../ui/Layout";
import { useFields } from "../../ui/useFields";
import type { StartOptionValues } from "../instrumentPlugin";
import { type Instrument, instrumentsQuery, useInstrumentTexts } from "../sessions/instruments";
import { RespondentField } from "../sessions/Respondent";

function defaultsOf({ name, forms, policies }: Instrument) {
  return {
    instrument: name,
    form: forms[0]?.name ?? "",
    policy: policies[0] ?? "",
    speed: false,
    options: {} as StartOptionValues,
  };
}

/** The score that norms or retest data are for, and the card that chooses it. */
export function useScoreChoice() {
  const { t } = useTranslation("norms");
  const offered = useSuspenseQuery(instrumentsQuery).data;
  const texts = useInstrumentTexts(offered.map(({ name }) => name));
  const [picked, pick] = useState<Partial<ReturnType<typeof defaultsOf>>>({});
  const chosen = offered.find(({ name }) => name === picked.instrument) ?? offered[0];
  if (!chosen) throw new Error("The server offers no instrument.");
  const score = { ...defaultsOf(chosen), ...picked };
  const own = texts(chosen.name);

  const card = (
    <Card title={t("score.title")}>
      <Columns>
        <SelectField
          label={t("score.instrument")}
          options={offered.map(({ name }) => ({ value: name, label: texts(name).name }))}
          value={score.instrument}
          onChange={(instrument) => pick({ instrument })}
        />
        <SelectField
          label={t("score.form")}
          options={chosen.forms.map(({ name }) => ({ value: name, label: own.form(name) }))}
          value={score.form}
          onChange={(form) => pick({ ...score, form })}
        />
      </Columns>
      <SelectField
        label={t("score.policy")}
        options={chosen.policies.map((value) => ({ value, label: own.policy(value) }))}
        value={score.policy}
        onChange={(policy) => pick({ ...score, policy })}
      />
      <RespondentField
        instrument={chosen}
        value={score.options}
        onChange={(options) => pick({ ...score, options })}
      />
      {chosen.family === "task" && (
        <SelectField
          label={t("score.which")}
          options={["main", "speed"].map((value) => ({ value, label: t(`score.${value}`) }))}
          value={score.speed ? "speed" : "main"}
          onChange={(which) => pick({ ...score, speed: which === "speed" })}
        />
      )}
      <Hint>
        {t(`score.about.${score.speed ? "speed" : chosen.family}`)} {t("score.hint")}
      </Hint>
    </Card>
  );
  return [score, card] as const;
}

const DEVICES = ["phone", "tablet", "computer"] as const;
const INPUTS = ["touch", "mouse", "pen", "keyboard"] as const;

/** What a table's people answered on, and the card that asks. */
export function useEquipment() {
  const { t } = useTranslation("norms");
  const [typed, bind] = useFields({ device: "", input: "" });
  const options = (kinds: readonly string[]) =>
    ["", ...kinds].map((value) => ({ value, label: t(`equipment.${value || "unknown"}`) }));
  const card = (
    <Card title={t("equipment.title")}>
      <Columns>
        <SelectField
          {...bind("device")}
          label={t("equipment.devices")}
          options={options(DEVICES)}
        />
        <SelectField {...bind("input")} label={t("equipment.inputs")} options={options(INPUTS)} />
      </Columns>
      <Hint>{t("equipment.hint")}</Hint>
    </Card>
  );
  const equipment = {
    devices: DEVICES.filter((each) => each === typed.device),
    inputs: INPUTS.filter((each) => each === typed.input),
  };
  return [equipment, card] as const;
}

/** A name and a source, and the card that asks for them. */
export function useDescription() {
  const { t } = useTranslation("norms");
  const [described, bind] = useFields({ name: "", source: "" });
  const card = (
    <Card title={t("described.title")}>
      <TextField {...bind("name")} label={t("name")} maxLength={120} isRequired />
      <TextField
        {...bind("source")}
        label={t("source")}
        hint={t("described.sourceHint")}
        maxLength={500}
        isRequired
      />
      <Hint>{t("described.fixed")}</Hint>
    </Card>
  );
  return [described, card] as const;
}
