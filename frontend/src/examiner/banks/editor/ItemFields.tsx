import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import { Disclosure } from "../../../ui/Disclosure";
import { SelectField, TextField } from "../../../ui/Field";
import { Card, Columns } from "../../../ui/Layout";
import { LongTextField } from "../../../ui/LongTextField";
import { Switch } from "../../../ui/Switch";
import { useLanguage } from "../../shell/language";
import { DecimalField } from "../fields";
import { ITEM_KINDS } from "../kinds";
import { useBank } from "../records";
import type { Draft, DraftProps } from "./draft";
import { BOUNDS, canBeScored, hasBounds, hasOptions, typedBound } from "./item";
import { ItemOptions } from "./ItemOptions";
import { MeasurementFields } from "./MeasurementFields";
import { PictureField } from "./PictureField";
import { RichField } from "./RichField";

type Asking = Schemas["Asking"];

const MAX_TEXT = 20_000;

export function ItemFields({ bank, draft, onChange }: DraftProps & { bank: string }) {
  const { t } = useTranslation("banks");
  const language = useLanguage();
  const respondents = useBank(bank).settings.questionnaire?.respondents ?? [];
  const { kind } = draft;
  const asking = draft.asking ?? {};
  const set = (change: Partial<Draft>) => onChange(() => change);
  const ask = (change: Partial<Asking>) =>
    onChange((newest) => ({ asking: { ...newest.asking, ...change } }));
  const words = (name: "heading" | "note" | "matrix" | "show_if") => ({
    value: asking[name] ?? "",
    onChange: (text: string) => ask({ [name]: text }),
  });
  const list = (name: "scales" | "labels") => ({
    label: t(`item.${name}`),
    hint: t(`item.${name}Hint`),
    value: asking[name]?.join(";") ?? "",
    onChange: (text: string) => ask({ [name]: text.split(name === "scales" ? /[,;]/ : ";") }),
  });
  return (
    <>
      <Card>
        <Columns>
          <SelectField
            label={t("editor.kind")}
            options={ITEM_KINDS.map((value) => ({ value, label: t(`kinds.${value}`) }))}
            value={kind}
            onChange={(kind) => set({ kind })}
          />
          <TextField
            label={t("editor.code")}
            hint={t("item.codeHint")}
            autoComplete="off"
            maxLength={64}
            value={draft.code ?? ""}
            onChange={(code) => set({ code: code.replace(/[,;[\]()]/g, "") })}
          />
        </Columns>
        <RichField label={t("editor.text")} rows={2} value={draft} onChange={set} />
        {(["parent", "teacher", "other"] as const)
          .filter((who) => respondents.includes(who) || asking.wordings?.[who])
          .map((who) => (
            <LongTextField
              key={who}
              label={t("item.wording", { who: t(`common:respondent.${who}`) })}
              maxLength={MAX_TEXT}
              value={asking.wordings?.[who] ?? ""}
              onChange={(text) => ask({ wordings: { ...asking.wordings, [who]: text } })}
            />
          ))}
        <PictureField value={draft.picture} onChange={(picture) => set({ picture })} />
      </Card>
      {kind !== "instruction" && (
        <Card title={t("editor.answers")}>
          {hasOptions(kind) && <ItemOptions draft={draft} onChange={onChange} />}
          {hasBounds(kind) && (
            <Columns>
              {BOUNDS.map((name) => (
                <DecimalField
                  key={name}
                  label={t(`item.${name}`)}
                  value={typedBound(draft, name, language)}
                  onChange={(text) => set({ typedBounds: { ...draft.typedBounds, [name]: text } })}
                />
              ))}
            </Columns>
          )}
          {kind === "slider" && <TextField {...list("labels")} maxLength={900} />}
          {canBeScored(kind) && (
            <>
              <TextField {...list("scales")} />
              <Switch
                label={t("item.reversed")}
                hint={t("item.reversedHint")}
                isSelected={asking.is_reversed ?? false}
                onChange={(is_reversed) => ask({ is_reversed })}
              />
            </>
          )}
          <Switch
            label={t("item.optional")}
            isSelected={asking.is_optional ?? false}
            onChange={(is_optional) => ask({ is_optional })}
          />
        </Card>
      )}
      <Card>
        <LongTextField
          {...words("show_if")}
          label={t("item.showIf")}
          hint={t("item.showIfHint")}
          maxLength={4000}
        />
        <Disclosure title={t("item.layout")}>
          <LongTextField {...words("heading")} label={t("item.heading")} maxLength={MAX_TEXT} />
          <LongTextField {...words("note")} label={t("item.note")} maxLength={MAX_TEXT} />
          <TextField
            {...words("matrix")}
            label={t("item.matrix")}
            hint={t("item.matrixHint")}
            maxLength={300}
          />
        </Disclosure>
      </Card>
      {kind === "rating" && <MeasurementFields draft={draft} onChange={onChange} />}
    </>
  );
}
