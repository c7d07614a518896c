import { Check, Contrast, X } from "lucide-react";
import { useEffect, useId, useRef } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import field from "../../ui/Field.module.css";
import { Hint } from "../../ui/Layout";
import { Formatted } from "./content/Formatted";
import { nameWithFormulas } from "./content/formulas";
import styles from "./Question.module.css";

interface OptionsProps {
  question: Schemas["QuizItem"];
  labelledBy: string;
  picked: number[];
  onChange: (picked: number[]) => void;
  locked: boolean;
  /** Once the server has told it. */
  feedback: Schemas["QuizFeedback"] | null | undefined;
}

const MARKS = { right: Check, inPart: Contrast, wrong: X };

export function Options({
  question,
  labelledBy,
  picked,
  onChange,
  locked,
  feedback,
}: OptionsProps) {
  const { t } = useTranslation("quiz");
  const several = question.kind === "multiple";

  function toggle(place: number) {
    if (!several) return onChange([place]);
    onChange(picked.includes(place) ? picked.filter((it) => it !== place) : [...picked, place]);
  }

  function markOf(place: number) {
    if (feedback?.correct_choices.includes(place)) return "right";
    if (!feedback || !picked.includes(place)) return undefined;
    // Among several picks, the credit comes from the right ones.
    return feedback.credit && !several ? "inPart" : "wrong";
  }

  return (
    <fieldset aria-labelledby={labelledBy} className={styles.options}>
      {several && <Hint>{t("pickAll")}</Hint>}
      {question.options.map((option, place) => {
        const mark = markOf(place);
        const Icon = mark && MARKS[mark];
        return (
          <label key={place} className={styles.option} data-mark={mark}>
            <input
              type={several ? "checkbox" : "radio"}
              name="option"
              aria-label={nameWithFormulas(option.text)}
              checked={picked.includes(place)}
              disabled={locked}
              onChange={() => toggle(place)}
            />
            <span>
              <Formatted shown={option} />
            </span>
            {Icon && <Icon role="img" aria-label={t(`marks.${mark}`)} />}
          </label>
        );
      })}
    </fieldset>
  );
}

interface TypedProps {
  kind: Schemas["QuizItem"]["kind"];
  describedBy: string;
  value: string;
  onChange: (value: string) => void;
  locked: boolean;
  refusal: string | null;
}

export function TypedAnswer({ kind, describedBy, value, onChange, locked, refusal }: TypedProps) {
  const { t } = useTranslation("quiz");
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (refusal) input.current?.focus();
  }, [refusal]);
  return (
    <div className={field.field}>
      <label htmlFor={id} className={field.label}>
        {kind === "numerical" ? t("typeNumber") : t("typeAnswer")}
      </label>
      {/* No number pad: on some phones it has neither a minus nor a slash. */}
      <input
        ref={input}
        id={id}
        className={`${field.input} ${styles.typed}`}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        readOnly={locked}
        maxLength={500}
        enterKeyHint="send"
        autoComplete="off"
        autoCapitalize="none"
        autoCorrect="off"
        spellCheck={false}
        aria-describedby={describedBy}
        aria-invalid={refusal !== null}
        data-invalid={refusal ?? undefined}
      />
      {refusal && (
        <p role="alert" className={field.error}>
          {t(`refusals.${refusal}`)}
        </p>
      )}
    </div>
  );
}
