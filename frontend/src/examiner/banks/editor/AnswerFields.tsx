import { useTranslation } from "react-i18next";

import { Checkbox } from "../../../ui/Checkbox";
import { SelectField, TextField } from "../../../ui/Field";
import { Switch } from "../../../ui/Switch";
import { DecimalField } from "../fields";
import { AnswerRows } from "./AnswerRows";
import { BLANK_NUMBER, BLANK_OPTION, type DraftProps, type Option } from "./draft";
import styles from "./editor.module.css";
import { PictureField } from "./PictureField";
import { RichField } from "./RichField";

const MAX_OPTIONS = 26;
const MAX_ACCEPTED = 100;

type Props = DraftProps & { isGap?: boolean };

export function PartialCredit({ draft, onChange }: DraftProps) {
  const { t } = useTranslation("banks");
  return (
    <Switch
      label={t("editor.partial")}
      hint={t("editor.partialHint")}
      isSelected={draft.partial_credit ?? false}
      onChange={(partial_credit) => onChange(() => ({ partial_credit }))}
    />
  );
}

const SHARES = [0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9];

interface CreditProps {
  credit: number | null | undefined;
  /** What no credit means. */
  otherwise?: 0 | 1;
  onChange: (credit: number | null) => void;
}

function CreditField({ credit, otherwise = 0, onChange }: CreditProps) {
  const { t } = useTranslation("banks");
  const shares = [...new Set([otherwise, credit ?? otherwise, ...SHARES])].sort(
    (one, other) => one - other,
  );
  return (
    <SelectField
      label={t("editor.credit")}
      options={shares.map((share) => ({
        value: String(share),
        label: t("editor.share", { share }),
      }))}
      value={String(credit ?? otherwise)}
      onChange={(chosen) => onChange(Number(chosen) % 1 || null)}
    />
  );
}

export function AnswerFields(props: Props) {
  const { kind } = props.draft;
  if (kind === "short_answer") return <AcceptedTexts {...props} />;
  if (kind === "numerical") return <AcceptedNumbers {...props} />;
  return <Options key={kind} {...props} />;
}

function Options({ draft, onChange, isGap }: Props) {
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
        fields={(option, edit, place) =>
          isGap ? (
            <TextField
              label={nameOf(place)}
              maxLength={4000}
              value={option.text}
              onChange={(text) => edit({ text })}
            />
          ) : (
            <RichField label={nameOf(place)} maxLength={4000} value={option} onChange={edit} />
          )
        }
        mark={({ correct = false }, _, place) => (
          <Checkbox
            label={t("editor.right")}
            checked={correct}
            onChange={(on) => markRight(place, on)}
          />
        )}
        more={({ picture, correct, credit }, edit) => (
          <>
            {!isGap && <PictureField value={picture} onChange={(picture) => edit({ picture })} />}
            {draft.kind === "single" && !correct && (
              <CreditField credit={credit} onChange={(credit) => edit({ credit })} />
            )}
          </>
        )}
      />
      {draft.kind === "multiple" && <PartialCredit draft={draft} onChange={onChange} />}
      {!isFixed && !isGap && (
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
        more={({ credit }, edit) => (
          <CreditField credit={credit} otherwise={1} onChange={(credit) => edit({ credit })} />
        )}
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
      more={({ credit }, edit) => (
        <CreditField credit={credit} otherwise={1} onChange={(credit) => edit({ credit })} />
      )}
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
