import { useId } from "react";
import { Slider, SliderThumb, SliderTrack } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { Language } from "../../i18n/languages";
import { writeDecimal } from "../../i18n/numbers";
import { Button } from "../../ui/Button";
import field from "../../ui/Field.module.css";
import { Hint } from "../../ui/Layout";
import { Formatted } from "../quiz/content/Formatted";
import { nameWithFormulas } from "../quiz/content/formulas";
import quiz from "../quiz/Question.module.css";
import styles from "./questionnaire.module.css";
import { BLANK, type Entry, isBlank, type Item, numberIn } from "./replies";

interface Props {
  item: Item;
  entry: Entry;
  fault?: string | undefined;
  onChange: (entry: Entry) => void;
}

type ControlProps = Props & { id: string };

const MAX_TEXT = 5000;

export function ItemField(props: Props) {
  const { item, entry, fault, onChange } = props;
  const { t } = useTranslation("questionnaire");
  const id = useId();
  const { kind, low, high, step } = item;
  const Control = kind === "slider" ? Line : item.options.length > 0 ? Options : Typed;
  const takesAnswer = kind !== "instruction";
  return (
    <fieldset className={styles.item} data-kind={kind} aria-describedby={`${id}-about`}>
      <legend id={id}>
        <Formatted shown={item} />
      </legend>
      <div id={`${id}-about`} className={styles.about}>
        {item.note && <Hint>{item.note}</Hint>}
        {kind === "checklist" && <Hint>{t("pickAll")}</Hint>}
        {kind === "free_text" && <Hint>{t("noNames")}</Hint>}
        {takesAnswer && item.is_optional && <Hint>{t("optional")}</Hint>}
        {fault && (
          <p role="alert" className={field.error}>
            {t(`faults.${fault}`, { low, high, step })}
          </p>
        )}
      </div>
      {takesAnswer && <Control {...props} id={id} />}
      {item.is_optional && Control !== Typed && !isBlank(entry) && (
        <Button variant="quiet" className={styles.clear} onPress={() => onChange(BLANK)}>
          {t("clear")}
        </Button>
      )}
    </fieldset>
  );
}

function Options({ item, entry: { choices }, id, onChange }: ControlProps) {
  const several = item.kind === "checklist";
  function toggle(place: number) {
    const others = several ? choices.filter((it) => it !== place) : [];
    const chosen = several && choices.includes(place) ? others : [...others, place];
    onChange({ ...BLANK, choices: chosen });
  }
  const isBrief = item.options.every(({ text, picture }) => text.length <= 3 && !picture);
  return (
    <div
      className={styles.options}
      data-brief={isBrief || undefined}
      data-few={item.options.length <= 5 || undefined}
    >
      {item.options.map((option, place) => (
        <label key={place} className={quiz.option}>
          <input
            type={several ? "checkbox" : "radio"}
            name={id}
            aria-label={nameWithFormulas(option.text)}
            checked={choices.includes(place)}
            onChange={() => toggle(place)}
          />
          <span>
            <Formatted shown={option} />
          </span>
        </label>
      ))}
    </div>
  );
}

function Typed({ item: { kind, low }, entry, fault, id, onChange }: ControlProps) {
  const shared = {
    className: `${field.input} ${styles.typed}`,
    value: entry.text,
    onChange: ({ target }: { target: { value: string } }) =>
      onChange({ ...BLANK, text: target.value }),
    autoComplete: "off",
    "aria-labelledby": id,
    "aria-describedby": `${id}-about`,
    "aria-invalid": Boolean(fault),
  };
  // A browser's spelling check may send the text to its maker.
  if (kind === "free_text")
    return <textarea {...shared} rows={5} maxLength={MAX_TEXT} spellCheck={false} />;
  if (kind === "date") return <input {...shared} type="date" />;
  // Some number pads have no minus.
  return <input {...shared} inputMode={(low ?? -1) < 0 ? "text" : "decimal"} maxLength={30} />;
}

/** It shows no mark until it is touched, as one would suggest an answer. */
function Line({ item, entry, id, onChange }: ControlProps) {
  const { t, i18n } = useTranslation("questionnaire");
  const language = i18n.language as Language;
  const [low, high] = [item.low ?? 0, item.high ?? 100];
  const set = (value: number) => onChange({ ...BLANK, text: writeDecimal(value, language) });
  const blank = isBlank(entry);
  return (
    <Slider<number>
      className={styles.line}
      aria-labelledby={id}
      aria-describedby={`${id}-about ${id}-ends`}
      minValue={low}
      maxValue={high}
      step={item.step ?? (high - low >= 10 ? 1 : (high - low) / 100)}
      value={blank ? (low + high) / 2 : numberIn(item, entry.text, language)}
      onChange={set}
      onChangeEnd={set}
    >
      <div id={`${id}-ends`} className={styles.ends}>
        {(item.labels ?? [low, high]).map((label, place) => (
          <span key={place}>{label}</span>
        ))}
      </div>
      <SliderTrack className={styles.track}>
        <SliderThumb className={styles.thumb} data-blank={blank || undefined} />
      </SliderTrack>
      <output>{blank ? t("touchLine") : entry.text}</output>
    </Slider>
  );
}
