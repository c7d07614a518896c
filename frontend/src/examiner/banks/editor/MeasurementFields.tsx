import { useTranslation } from "react-i18next";

import { Disclosure } from "../../../ui/Disclosure";
import { TextField } from "../../../ui/Field";
import { Card, Columns, Hint } from "../../../ui/Layout";
import { Switch } from "../../../ui/Switch";
import { useLanguage } from "../../shell/language";
import { canHaveSteps, type DraftProps, PARAMETERS, typedParametersOf } from "./draft";
import { NamesField } from "./StructureFields";

export function MeasurementFields({ draft, onChange }: DraftProps) {
  const { t } = useTranslation("banks");
  const language = useLanguage();
  const typed = typedParametersOf(draft, language);
  const hasSteps = canHaveSteps(draft);
  const isRating = draft.kind === "rating";
  const unwanted = hasSteps ? typed.thresholds?.trim() && "difficulty" : "thresholds";
  return (
    <Card>
      {draft.parameters && !isRating && <Hint>{t("editor.calibrated")}</Hint>}
      <Disclosure title={t("editor.measurement")}>
        <Hint>{isRating ? t("item.parametersHint") : t("editor.parametersHint")}</Hint>
        <Columns>
          {PARAMETERS.filter(
            (name) => name !== unwanted && !(isRating && /guess|slip/.test(name)),
          ).map((name) => (
            <TextField
              key={name}
              label={t(`parameters.${name}`)}
              hint={name === "thresholds" ? t("editor.thresholdsHint") : undefined}
              autoComplete="off"
              value={typed[name] ?? ""}
              onChange={(text) =>
                onChange((newest) => ({
                  typedParameters: { ...typedParametersOf(newest, language), [name]: text },
                }))
              }
            />
          ))}
        </Columns>
        <Columns>
          <NamesField name="tags" draft={draft} onChange={onChange} />
          <NamesField name="enemies" draft={draft} onChange={onChange} />
        </Columns>
        {!isRating && (
          <Switch
            label={t("editor.unscored")}
            hint={t("editor.unscoredHint")}
            isSelected={draft.unscored ?? false}
            onChange={(unscored) => onChange(() => ({ unscored }))}
          />
        )}
      </Disclosure>
    </Card>
  );
}
