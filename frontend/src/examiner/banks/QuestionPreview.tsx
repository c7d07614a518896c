import { Check } from "lucide-react";
import { useTranslation } from "react-i18next";

import { Picture } from "../../instruments/quiz/content/Picture";
import { RichText } from "../../instruments/quiz/content/RichText";
import { useLanguage } from "../shell/language";
import styles from "./banks.module.css";
import { writeDecimal } from "../../i18n/numbers";
import type { Question } from "./records";

/** A question with its key and feedback, typeset as pupils will see it. */
export function QuestionPreview({ question }: { question: Omit<Question, "id"> }) {
  const { t } = useTranslation("quiz");
  const language = useLanguage();
  const write = (...parts: (number | null | undefined)[]) =>
    parts.flatMap((part) => (Number.isFinite(part) ? writeDecimal(part, language) : []));
  const typed = [
    ...(question.accepted ?? []),
    ...(question.numbers ?? []).map(({ value, tolerance, low, high, feedback }) => ({
      text: write(value, tolerance || null).join(" ± ") || write(low, high).join(" … "),
      feedback,
    })),
  ].map((answer) => ({ ...answer, correct: true, picture: null, value: null }));
  const answers = [...(question.options ?? []), ...typed].filter((it) => it.text || it.picture);
  return (
    <div className={styles.preview}>
      <Remark text={question.asking?.heading} />
      <strong>
        <RichText text={question.text} />
      </strong>
      <Picture picture={question.picture} />
      {answers.map(({ text, picture, correct, feedback, value }, place) => (
        <div key={place} className={styles.previewAnswer} data-correct={correct || undefined}>
          <div>
            <RichText text={text} />
            <Picture picture={picture} />
            <Remark text={feedback} />
          </div>
          {write(value)}
          {correct && <Check role="img" aria-label={t("marks.right")} />}
        </div>
      ))}
      {write(question.asking?.low, question.asking?.high).join(" … ")}
      <Remark text={question.feedback ?? question.asking?.note} />
    </div>
  );
}

function Remark({ text }: { text: string | null | undefined }) {
  return (
    text && (
      <div className={styles.remark}>
        <RichText text={text} />
      </div>
    )
  );
}
