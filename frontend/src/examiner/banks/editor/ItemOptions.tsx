import { useTranslation } from "react-i18next";

import { Checkbox } from "../../../ui/Checkbox";
import { TextField } from "../../../ui/Field";
import { Hint } from "../../../ui/Layout";
import { LongTextField } from "../../../ui/LongTextField";
import { useLanguage } from "../../shell/language";
import { DecimalField } from "../fields";
import { AnswerRows } from "./AnswerRows";
import { BLANK_OPTION, type DraftProps } from "./draft";
import styles from "./editor.module.css";
import { hasPoints, typedValueOf } from "./item";
import { PictureField } from "./PictureField";

const MAX_OPTIONS = 26;

export function ItemOptions({ draft: { kind, options }, onChange }: DraftProps) {
  const { t } = useTranslation("banks");
  const language = useLanguage();
  const nameOf = (place: number) => t("editor.option", { letter: place + 1 });
  return (
    <>
      <Hint>{t(`editor.hints.${kind}`)}</Hint>
      <AnswerRows
        isUnmarked
        answers={options}
        onChange={(edit) => onChange((newest) => ({ options: edit(newest.options) }))}
        adding={{ blank: BLANK_OPTION, most: MAX_OPTIONS }}
        nameOf={nameOf}
        fields={(option, edit, place) => (
          <div className={hasPoints(kind) ? styles.withPoints : undefined}>
            <LongTextField
              label={nameOf(place)}
              maxLength={4000}
              value={option.text}
              onChange={(text) => edit({ text, rich: null })}
            />
            {hasPoints(kind) && (
              <DecimalField
                label={t("item.points")}
                value={typedValueOf(option, language)}
                onChange={(typedValue) => edit({ typedValue })}
              />
            )}
          </div>
        )}
        mark={({ flagged }, edit) => (
          <Checkbox
            label={t("item.flagged")}
            checked={flagged ?? false}
            onChange={(flagged) => edit({ flagged })}
          />
        )}
        more={({ picture, code }, edit) => (
          <>
            <TextField
              label={t("editor.code")}
              hint={t("item.optionCodeHint")}
              maxLength={64}
              value={code ?? ""}
              onChange={(code) => edit({ code })}
            />
            <PictureField value={picture} onChange={(picture) => edit({ picture })} />
          </>
        )}
      />
    </>
  );
}
