import { useTranslation } from "react-i18next";

import { Checkbox } from "../../../ui/Checkbox";
import { SelectField, TextField } from "../../../ui/Field";
import { LongTextField } from "../../../ui/LongTextField";
import { Switch } from "../../../ui/Switch";
import { DecimalField } from "../fields";
import { AnswerRows } from "./AnswerRows";
import { BLANK_NUMBER, BLANK_OPTION, type DraftProps, type Option } from "./draft";
import styles from "./editor.module.css";
import { PictureField } from "./PictureField";

const MAX_OPTIONS = 26;
const MAX_ACCEPTED = 100;
const SCORES = Array.from({ length: 9 }, (_, score) => String(score));

export function AnswerFields(props: DraftProps) {
  const { kind } = props.draft;
  if (kind === "short_answer") return <AcceptedTexts {...props} />;
  if (kind === "numerical") return <AcceptedNumbers {...props} />;
  return <Options key={kind} {...props} />;
}

function Options({ draft, onChange }: DraftProps) {
  const { t } = useTranslation("banks");
  const isFixed = draft.kind === "true_false";
  const list = isFixed ? "truths" : "options";
  const change = (edit: (options: Option[]) => Option[]) =>
    onChange((newest) => ({ [list]: edit(newest[list]) }));
  const nameOf = (place: number) => t("editor.option", { letter: String.fromCharCode(65 + place) });

  function markRight(place: number, correct: boolean) {
    const alone = correct && draft.kind !== "multiple";
    change((options) =>
      options.map((it, at) => ({ ...it, correct: at === place ? correct : !alone && it.correct })),
    );
  }

  return (
    <>
      <AnswerRows
        answers={draft[list]}
        onChange={change}
        adding={isFixed ? undefined : { blank: BLANK_OPTION, most: MAX_OPTIONS }}
        nameOf={nameOf}
        fields={({ text }, edit, place) => (
          <LongTextField
            label={nameOf(place)}
            maxLength={4000}
            value={text}
            onChange={(text) => edit({ text })}
          />
        )}
        mark={({ correct = false }, _, place) => (
          <Checkbox
            label={t("editor.right")}
            checked={correct}
            onChange={(on) => markRight(place, on)}
          />
        )}
        more={({ picture, correct, score }, edit) => (
          <>
            <PictureField value={picture} onChange={(picture) => edit({ picture })} />
            {draft.kind === "single" && !correct && (
              <SelectField
                label={t("editor.score")}
                hint={t("editor.scoreHint")}
                options={SCORES.map((value) => ({ value, label: value }))}
                value={String(score ?? 0)}
                onChange={(chosen) => edit({ score: Number(chosen) || null })}
              />
            )}
          </>
        )}
      />
      {!isFixed && (
        <Switch
          label={t("editor.shuffle")}
          hint={t("editor.shuffleHint")}
          isSelected={draft.shuffle ?? true}
          onChange={(shuffle) => onChange(() => ({ shuffle }))}
        />
      )}
    </>
  );
}

function AcceptedTexts({ draft, onChange }: DraftProps) {
  const { t } = useTranslation("banks");
  const nameOf = (place: number) => t("editor.accepted", { number: place + 1 });
  return (
    <>
      <AnswerRows
        answers={draft.accepted}
        onChange={(edit) => onChange(({ accepted }) => ({ accepted: edit(accepted) }))}
        adding={{ blank: { text: "" }, most: MAX_ACCEPTED }}
        nameOf={nameOf}
        fields={({ text }, edit, place) => (
          <TextField
            label={nameOf(place)}
            maxLength={500}
            autoComplete="off"
            value={text}
            onChange={(text) => edit({ text })}
          />
        )}
      />
      <Switch
        label={t("editor.caseSensitive")}
        isSelected={draft.case_sensitive ?? false}
        onChange={(case_sensitive) => onChange(() => ({ case_sensitive }))}
      />
    </>
  );
}

function AcceptedNumbers({ draft, onChange }: DraftProps) {
  const { t } = useTranslation("banks");
  return (
    <AnswerRows
      answers={draft.numbers}
      onChange={(edit) => onChange(({ numbers }) => ({ numbers: edit(numbers) }))}
      adding={{ blank: BLANK_NUMBER, most: MAX_ACCEPTED }}
      nameOf={(place) => t("editor.accepted", { number: place + 1 })}
      fields={({ isRange, first, second }, edit) => (
        <div className={styles.pair}>
          <DecimalField
            label={isRange ? t("editor.from") : t("editor.value")}
            value={first}
            onChange={(first) => edit({ first })}
          />
          <DecimalField
            label={isRange ? t("editor.to") : t("editor.tolerance")}
            value={second}
            onChange={(second) => edit({ second })}
          />
        </div>
      )}
      mark={({ isRange }, edit) => (
        <Checkbox
          label={t("editor.range")}
          checked={isRange}
          onChange={(isRange) => edit({ isRange })}
        />
      )}
    />
  );
}
