import { Check } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { writeDecimal } from "../../i18n/numbers";
import { Formatted } from "../../instruments/quiz/content/Formatted";
import type { Shown } from "../../instruments/quiz/content/rich";
import { RichText } from "../../instruments/quiz/content/RichText";
import { useLanguage } from "../shell/language";
import styles from "./banks.module.css";
import type { Question } from "./records";

function useFigures() {
  const language = useLanguage();
  return (...parts: (number | null | undefined)[]) =>
    parts.flatMap((part) => (Number.isFinite(part) ? writeDecimal(part, language) : []));
}

/** A question with its key and feedback, typeset as pupils will see it. */
export function QuestionPreview({ question }: { question: Omit<Question, "id"> }) {
  const { t } = useTranslation("quiz");
  const write = useFigures();
  const { asking, passage, prompts, options = [], gaps } = question;
  return (
    <div className={styles.preview}>
      {passage && (
        <details>
          <summary className={styles.summary}>{t("passage")}</summary>
          <Formatted shown={passage} />
        </details>
      )}
      <Remark shown={{ text: asking?.heading ?? "" }} />
      <Formatted shown={question} />
      {prompts?.map((prompt, place) => (
        <div key={place} className={styles.previewAnswer}>
          <div>
            <Formatted shown={prompt} />
          </div>
          →
          <div>
            <RichText text={options[prompt.option]?.text ?? ""} />
          </div>
        </div>
      ))}
      {!prompts && <Answers keyed={question} />}
      {gaps?.map((gap, place) => (
        <div key={place} className={styles.preview}>
          <Remark shown={{ text: t("parts.gap", { number: place + 1 }) }} />
          <Answers keyed={gap} />
        </div>
      ))}
      {write(asking?.low, asking?.high).join(" … ")}
      <Remark
        shown={{ text: question.feedback ?? asking?.note ?? "", rich: question.feedback_rich }}
      />
    </div>
  );
}

function Answers({
  keyed: { options = [], accepted = [], numbers = [] },
}: {
  keyed: Schemas["TextGap"];
}) {
  const { t } = useTranslation(["quiz", "banks"]);
  const write = useFigures();
  const written = numbers.map(({ value, tolerance, low, high, ...rest }) => ({
    ...rest,
    text: write(value, tolerance || null).join(" ± ") || write(low, high).join(" … "),
  }));
  const typed = [...accepted, ...written].map((answer) => ({ ...answer, correct: !answer.credit }));
  const answers: Schemas["AnswerOption"][] = [...options, ...typed];
  return answers
    .filter((it) => it.text || it.picture || it.rich)
    .map((answer, place) => (
      <div key={place} className={styles.previewAnswer} data-correct={answer.correct || undefined}>
        <div>
          <Formatted shown={answer} />
          <Remark shown={{ text: answer.feedback ?? "", rich: answer.feedback_rich }} />
        </div>
        {write(answer.value)}
        {answer.credit ? t("banks:editor.share", { share: answer.credit }) : null}
        {answer.correct && <Check role="img" aria-label={t("marks.right")} />}
      </div>
    ));
}

function Remark({ shown }: { shown: Shown }) {
  if (!shown.text && !shown.rich) return null;
  return (
    <div className={styles.remark}>
      <Formatted shown={shown} />
    </div>
  );
}
