/** Questions with several parts. None of them needs dragging. */
import { ArrowDown, ArrowUp, Check, X } from "lucide-react";
import { useId, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Button } from "../../ui/Button";
import field from "../../ui/Field.module.css";
import { Hint } from "../../ui/Layout";
import { Formatted, GapSlot } from "./content/Formatted";
import { nameWithFormulas } from "./content/formulas";
import { RichText } from "./content/RichText";
import styles from "./Question.module.css";

type Question = Schemas["QuizItem"];
type Part = Schemas["PartAnswer"];

interface Props {
  question: Question;
  parts: Part[];
  onChange: (parts: Part[]) => void;
  locked: boolean;
  /** Once the server has told them. */
  rights: boolean[] | null | undefined;
}

/** None for a question that has no parts. */
export function firstParts({ kind, options, prompts, gaps }: Question): Part[] {
  if (kind === "ordering") return options.map((_, choice) => ({ choice }));
  return (prompts ?? gaps ?? []).map(() => ({}));
}

export const isGiven = ({ choice, text }: Part) => choice != null || Boolean(text?.trim());

function Verdict({ right }: { right: boolean | undefined }) {
  const { t } = useTranslation("quiz");
  if (right === undefined) return null;
  const Icon = right ? Check : X;
  return (
    <Icon
      role="img"
      aria-label={t(right ? "marks.right" : "marks.wrong")}
      className={styles.verdict}
      data-right={right}
    />
  );
}

const letter = (place: number) => String.fromCharCode(65 + place);
const hasFormulas = (texts: string[]) => texts.some(nameWithFormulas);

/** A list of choices cannot typeset a formula, so it then offers the letters of this key. */
function Key({ texts, title }: { texts: string[]; title?: string }) {
  if (!hasFormulas(texts)) return null;
  return (
    <div className={styles.key}>
      {title && <Hint>{title}</Hint>}
      {texts.map((text, place) => (
        <RichText key={place} text={`${letter(place)}.  ${text}`} />
      ))}
    </div>
  );
}

interface PickProps {
  texts: string[];
  part: Part | undefined;
  onChange: (part: Part) => void;
  disabled: boolean;
  "aria-label"?: string;
  "aria-labelledby"?: string;
}

function Pick({ texts, part, onChange, ...rest }: PickProps) {
  const { t } = useTranslation("quiz");
  const byLetter = hasFormulas(texts);
  return (
    <select
      {...rest}
      className={`${field.input} ${styles.pick}`}
      value={part?.choice ?? ""}
      onChange={({ target }) => onChange(target.value ? { choice: Number(target.value) } : {})}
    >
      <option value="">{t("parts.choose")}</option>
      {texts.map((text, place) => (
        <option key={place} value={place}>
          {byLetter ? letter(place) : text}
        </option>
      ))}
    </select>
  );
}

export function Matching({ question, parts, onChange, locked, rights }: Props) {
  const id = useId();
  const texts = question.options.map(({ text }) => text);
  return (
    <>
      <Key texts={texts} />
      {question.prompts?.map((prompt, place) => (
        <div key={place} className={styles.pair}>
          <div id={`${id}-${place}`}>
            <Formatted shown={prompt} />
          </div>
          <Pick
            texts={texts}
            part={parts[place]}
            onChange={(part) => onChange(parts.with(place, part))}
            disabled={locked}
            aria-labelledby={`${id}-${place}`}
          />
          <Verdict right={rights?.[place]} />
        </div>
      ))}
    </>
  );
}

export function Ordering({ question, parts, onChange, locked, rights }: Props) {
  const { t } = useTranslation("quiz");
  const [said, setSaid] = useState("");
  return (
    <>
      <Hint>{t("parts.order")}</Hint>
      <ol className={styles.options}>
        {parts.map((part, place) => {
          const option = question.options[part.choice ?? 0] ?? { text: "" };
          const name = option.text || option.picture?.alt || t("picture.alt");
          // The buttons stay enabled at the ends, so that the focus is not lost there.
          function move(by: number) {
            const to = Math.min(Math.max(place + by, 0), parts.length - 1);
            onChange(parts.toSpliced(place, 1).toSpliced(to, 0, part));
            setSaid(t("parts.moved", { name, place: to + 1 }));
          }
          return (
            <li key={part.choice} className={`${styles.option} ${styles.step}`}>
              <span>
                <Formatted shown={option} />
              </span>
              <Verdict right={rights?.[place]} />
              {!locked && (
                <>
                  <Button size="icon" aria-label={t("parts.up", { name })} onPress={() => move(-1)}>
                    <ArrowUp />
                  </Button>
                  <Button
                    size="icon"
                    aria-label={t("parts.down", { name })}
                    onPress={() => move(1)}
                  >
                    <ArrowDown />
                  </Button>
                </>
              )}
            </li>
          );
        })}
      </ol>
      <p aria-live="polite" className={styles.said}>
        {said}
      </p>
    </>
  );
}

/** The question's text itself, with a field in each gap. */
export function Gaps({ question, parts, onChange, locked, rights }: Props) {
  const { t } = useTranslation("quiz");
  const nameOf = (place: number) => t("parts.gap", { number: place + 1 });
  function slot(place: number) {
    const { options = [], is_number } = question.gaps?.[place] ?? {};
    const set = (part: Part) => onChange(parts.with(place, part));
    return (
      <span className={styles.gap}>
        {options.length > 0 ? (
          <Pick
            texts={options}
            part={parts[place]}
            onChange={set}
            disabled={locked}
            aria-label={nameOf(place)}
          />
        ) : (
          <input
            className={field.input}
            aria-label={nameOf(place)}
            placeholder={is_number ? t("parts.number") : undefined}
            value={parts[place]?.text ?? ""}
            onChange={({ target }) => set({ text: target.value })}
            readOnly={locked}
            maxLength={500}
            autoComplete="off"
            autoCapitalize="none"
            autoCorrect="off"
            spellCheck={false}
          />
        )}
        <Verdict right={rights?.[place]} />
      </span>
    );
  }
  return (
    <>
      <GapSlot value={slot}>
        <Formatted shown={question} />
      </GapSlot>
      {question.gaps?.map(({ options }, place) => (
        <Key key={place} texts={options} title={nameOf(place)} />
      ))}
    </>
  );
}
