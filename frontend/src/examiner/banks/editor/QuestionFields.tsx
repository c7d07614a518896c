import { useId } from "react";
import { useTranslation } from "react-i18next";

import { LEVELS } from "../../../instruments/quiz/name";
import { Disclosure } from "../../../ui/Disclosure";
import { SelectField } from "../../../ui/Field";
import field from "../../../ui/Field.module.css";
import { Card, Columns, Hint } from "../../../ui/Layout";
import { hasParts, KINDS } from "../kinds";
import { MAX_LISTED_TOPICS, useTopics } from "../records";
import { AnswerFields } from "./AnswerFields";
import type { Draft, DraftProps } from "./draft";
import { MeasurementFields } from "./MeasurementFields";
import { PartFields } from "./PartFields";
import { PassageFields } from "./PassageFields";
import { PictureField } from "./PictureField";
import { feedbackOf, RichField } from "./RichField";
import { StructureFields } from "./StructureFields";

const MAX_TOPIC = 300;

export function QuestionFields({ bank, draft, onChange }: DraftProps & { bank: string }) {
  const { t } = useTranslation(["banks", "quiz"]);
  const topics = useTopics(bank);
  const id = useId();
  const Answers = hasParts(draft.kind) ? PartFields : AnswerFields;
  const set = (change: Partial<Draft>) => onChange(() => change);
  return (
    <>
      <Card>
        <SelectField
          label={t("editor.kind")}
          options={KINDS.map((value) => ({ value, label: t(`kinds.${value}`) }))}
          value={draft.kind}
          onChange={(kind) => set({ kind, partial_credit: draft.partial_credit || hasParts(kind) })}
        />
        <RichField
          label={t("editor.text")}
          hint={t("editor.mathematics")}
          rows={3}
          value={draft}
          onChange={set}
        />
        <PictureField value={draft.picture} onChange={(picture) => set({ picture })} />
      </Card>
      <Card title={t("editor.answers")}>
        <Hint>{t(`editor.hints.${draft.kind}`)}</Hint>
        <Answers draft={draft} onChange={onChange} />
      </Card>
      <Card>
        <Columns>
          <div className={field.field}>
            <label htmlFor={id} className={field.label}>
              {t("quiz:topic")}
            </label>
            <input
              id={id}
              list={`${id}-topics`}
              className={field.input}
              autoComplete="off"
              maxLength={MAX_TOPIC}
              value={draft.topic ?? ""}
              onChange={({ target }) => set({ topic: target.value })}
            />
            <datalist id={`${id}-topics`}>
              {topics.slice(0, MAX_LISTED_TOPICS).map((topic) => (
                <option key={topic} value={topic} />
              ))}
            </datalist>
          </div>
          <SelectField
            label={t("quiz:level")}
            hint={t("editor.levelHint")}
            options={[
              { value: "", label: t("editor.noLevel") },
              ...LEVELS.map((value) => ({ value, label: t(`quiz:levels.${value}`) })),
            ]}
            value={draft.level ?? ""}
            onChange={(level) => set({ level: level || null })}
          />
        </Columns>
        <RichField
          label={t("editor.feedback")}
          hint={t("editor.feedbackHint")}
          {...feedbackOf(draft, set)}
        />
        <Disclosure title={t("editor.byOutcome")}>
          {(["if_right", "if_wrong"] as const).map((name) => (
            <RichField
              key={name}
              label={t(`editor.${name}`)}
              value={draft[name]}
              onChange={(written) => set({ [name]: { ...draft[name], ...written } })}
            />
          ))}
        </Disclosure>
      </Card>
      <PassageFields bank={bank} draft={draft} onChange={onChange} />
      <StructureFields draft={draft} onChange={onChange} />
      <MeasurementFields draft={draft} onChange={onChange} />
    </>
  );
}
