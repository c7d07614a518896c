import { useTranslation } from "react-i18next";

import { SelectField, TextField } from "../../../ui/Field";
import { Stack } from "../../../ui/Layout";
import { Switch } from "../../../ui/Switch";
import { AnswerFields, PartialCredit } from "./AnswerFields";
import { AnswerRows } from "./AnswerRows";
import { BLANK_OPTION, BLANK_PAIR, type Draft, type DraftProps, gapsIn } from "./draft";
import styles from "./editor.module.css";
import { RichField } from "./RichField";

const MAX_ROWS = 26;
const GAP_KINDS = ["short_answer", "numerical", "single"] as const;

export function PartFields(props: DraftProps) {
  const { kind } = props.draft;
  const Rows = kind === "matching" ? Pairs : kind === "ordering" ? Steps : Gaps;
  return (
    <>
      <Rows {...props} />
      <PartialCredit {...props} />
    </>
  );
}

function Pairs({ draft, onChange }: DraftProps) {
  const { t } = useTranslation("banks");
  return (
    <AnswerRows
      isUnmarked
      answers={draft.pairs ?? []}
      onChange={(edit) => onChange(({ pairs = [] }) => ({ pairs: edit(pairs) }))}
      adding={{ blank: BLANK_PAIR, most: MAX_ROWS }}
      nameOf={(place) => t("editor.pair", { number: place + 1 })}
      fields={({ prompt, answer }, edit) => (
        <div className={styles.pair}>
          <RichField
            label={t("editor.prompt")}
            value={prompt}
            onChange={(written) => edit({ prompt: { ...prompt, ...written } })}
          />
          <TextField
            label={t("editor.match")}
            maxLength={4000}
            value={answer}
            onChange={(answer) => edit({ answer })}
          />
        </div>
      )}
    />
  );
}

function Steps({ draft, onChange }: DraftProps) {
  const { t } = useTranslation("banks");
  const nameOf = (place: number) => t("editor.step", { number: place + 1 });
  return (
    <AnswerRows
      isUnmarked
      answers={draft.options}
      onChange={(edit) => onChange(({ options }) => ({ options: edit(options) }))}
      adding={{ blank: BLANK_OPTION, most: MAX_ROWS }}
      nameOf={nameOf}
      fields={(option, edit, place) => (
        <RichField label={nameOf(place)} maxLength={4000} value={option} onChange={edit} />
      )}
    />
  );
}

function Gaps({ draft, onChange }: DraftProps) {
  const { t } = useTranslation(["banks", "quiz"]);
  const gaps = gapsIn(draft);
  return (
    <>
      {gaps.map(([number, gap]) => {
        const change = (edit: (gap: Draft) => Partial<Draft>) =>
          onChange(({ gapDrafts }) => {
            const newest = gapDrafts?.[number] ?? gap;
            return { gapDrafts: { ...gapDrafts, [number]: { ...newest, ...edit(newest) } } };
          });
        const name = t("quiz:parts.gap", { number });
        return (
          <div key={number} role="group" aria-label={name} className={styles.more}>
            <Stack>
              <SelectField<Draft["kind"]>
                label={name}
                options={GAP_KINDS.map((value) => ({ value, label: t(`kinds.${value}`) }))}
                value={gap.kind}
                onChange={(kind) => change(() => ({ kind }))}
              />
              <AnswerFields isGap draft={gap} onChange={change} />
            </Stack>
          </div>
        );
      })}
      {gaps.some(([, { kind }]) => kind === "single") && (
        <Switch
          label={t("editor.shuffle")}
          isSelected={draft.shuffle ?? true}
          onChange={(shuffle) => onChange(() => ({ shuffle }))}
        />
      )}
    </>
  );
}
