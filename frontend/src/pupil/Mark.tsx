import { useTranslation } from "react-i18next";

import type { Schemas } from "../api/client";
import { useResultWords } from "../instruments/quiz/result/words";
import { Hint } from "../ui/Layout";
import { Notice } from "../ui/Notice";

/** The one that counts, which may be the teacher's own or another attempt's. */
export function Mark({ quiz }: { quiz: Schemas["PupilAssignment"] }) {
  const { t } = useTranslation(["pupil", "quiz"]);
  const { percent, verdict } = useResultWords();
  const { mark, is_regraded, policy } = quiz;
  if (!mark || (quiz.mode === "practice" && !mark.reason && !is_regraded)) return null;
  return (
    <Notice tone={mark.passed && mark.pass_is_clear ? "success" : "note"}>
      <strong>{t("mark.yours", { mark: percent(mark.percent) })}</strong>
      {mark.passed != null && <p>{verdict(mark)}</p>}
      {mark.reason ? (
        <Hint>{t("mark.byTeacher", { reason: mark.reason })}</Hint>
      ) : (
        <>
          {is_regraded && <Hint>{t("mark.regraded")}</Hint>}
          {policy !== "fixed" && <Hint>{t("mark.adaptive")}</Hint>}
        </>
      )}
    </Notice>
  );
}
