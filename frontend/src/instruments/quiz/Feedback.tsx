import { useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Notice } from "../../ui/Notice";
import { Formatted } from "./content/Formatted";
import styles from "./Question.module.css";

interface Props {
  feedback: Schemas["QuizFeedback"];
  right: boolean;
  /** In place of the verdict and the points. */
  title?: string;
}

export function Feedback({ feedback, right, title }: Props) {
  const { t } = useTranslation("quiz");
  const element = useRef<HTMLElement>(null);
  // A screen reader says it, a phone's keyboard closes, and the page scrolls to it.
  useEffect(() => {
    element.current?.focus({ preventScroll: true });
    element.current?.scrollIntoView({ block: "nearest" });
  }, []);

  const answers = feedback.correct_answers.join("; ");
  const key = !right && answers ? [{ text: t("feedback.key", { answers }) }] : [];
  const plain = [...feedback.on_answer, feedback.general].flatMap((text) => (text ? { text } : []));
  const wrong = feedback.credit
    ? t("feedback.inPart", { share: feedback.credit })
    : t("feedback.wrong");
  return (
    <section ref={element} tabIndex={-1} className={styles.feedback}>
      <Notice tone={right ? "success" : title ? "note" : "caution"} role="status">
        <strong>
          {title ?? (right ? t("feedback.right", { count: feedback.points }) : wrong)}
        </strong>
        {[...key, ...(feedback.formatted ?? plain)].map((shown, place) => (
          <Formatted key={place} shown={shown} />
        ))}
      </Notice>
    </section>
  );
}
