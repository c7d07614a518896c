import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import { RichText } from "../../../instruments/quiz/content/RichText";
import { Button } from "../../../ui/Button";
import { Checkbox } from "../../../ui/Checkbox";
import { Choices } from "../../../ui/Choices";
import { Dialog, DialogActions } from "../../../ui/Dialog";
import { TextField } from "../../../ui/Field";
import { Hint } from "../../../ui/Layout";
import { useFields } from "../../../ui/useFields";
import type { Place } from "../records";
import { RegradeDialog } from "./Regrade";

const MAX_TYPED = 500;
const WAYS = {
  single: ["options", "drop"],
  multiple: ["options", "drop"],
  true_false: ["options", "drop"],
  short_answer: ["accept", "replace", "drop"],
  numerical: ["accept", "replace", "drop"],
  matching: ["drop"],
  ordering: ["drop"],
  gaps: ["drop"],
} as const;

interface Props {
  place: Place;
  bankId: string;
  question: Schemas["ClassQuestion"];
  onClose: () => void;
}

export function CorrectDialog({ place, bankId, question, onClose }: Props) {
  const { t } = useTranslation(["classes", "quiz"]);
  const { id, text, kind, options, dropped, likelier_key } = question;
  const ways = WAYS[kind].map((way) => (way === "drop" && dropped ? "restore" : way));
  const [fields, bind] = useFields({
    way: (dropped ? ways.at(-1) : ways[0]) ?? "drop",
    right: options.flatMap(({ correct }, at) => (correct ? at : [])),
    typed: likelier_key?.[0] ?? "",
  });
  const [isPreviewing, setPreviewing] = useState(false);
  const { way, right, typed } = fields;
  const change = {
    options: right.length > 0 && { correct_options: right },
    accept: typed.trim() && { accept: [typed] },
    replace: typed.trim() && { key: [typed] },
    drop: { dropped: true },
    restore: { dropped: false },
  }[way];

  function toggle(at: number, isOn: boolean) {
    const others = kind === "true_false" ? [] : right.filter((it) => it !== at);
    bind("right").onChange(isOn ? [...others, at] : others);
  }

  if (isPreviewing && change) {
    const wanted = { corrections: [{ id, text, ...change }] };
    return (
      <RegradeDialog
        place={place}
        wanted={wanted}
        onBack={() => setPreviewing(false)}
        onDone={onClose}
      />
    );
  }
  return (
    <Dialog title={t("correct.title")} onClose={onClose}>
      <div>
        <RichText text={text || t("quiz:picture.alt")} />
        <Hint>
          <RichText text={t("quiz:feedback.key", { answers: question.key.join("; ") })} />
        </Hint>
      </div>
      <Choices
        {...bind("way")}
        label={t("correct.what")}
        choices={ways.map((value) => ({ value, label: t(`correct.ways.${value}`) }))}
      />
      {way === "options" && (
        <div role="group" aria-label={t("correct.tick")}>
          <Hint>{t("correct.tick")}</Hint>
          {options.map((option, at) => (
            <Checkbox
              key={at}
              label={option.text || `${t("quiz:picture.alt")} ${at + 1}`}
              checked={right.includes(at)}
              onChange={(isOn) => toggle(at, isOn)}
            />
          ))}
        </div>
      )}
      {(way === "accept" || way === "replace") && (
        <TextField
          {...bind("typed")}
          label={t("correct.answer")}
          hint={kind === "numerical" ? t("correct.numberHint") : undefined}
          maxLength={MAX_TYPED}
        />
      )}
      {way === "drop" && <Hint>{t("correct.dropHint")}</Hint>}
      {ways.length === 1 && (
        <p>
          <Link to={`/banks/${bankId}`}>{t("correct.inBank")}</Link>
        </p>
      )}
      <DialogActions>
        <Button variant="quiet" onPress={onClose}>
          {t("common:cancel")}
        </Button>
        <Button variant="primary" isDisabled={!change} onPress={() => setPreviewing(true)}>
          {t("correct.preview")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
