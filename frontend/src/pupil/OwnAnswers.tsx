import { useCallback } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../api/client";
import { RichText } from "../instruments/quiz/content/RichText";
import { bearer } from "../runner/session/token";
import { Card, Hint, Row } from "../ui/Layout";
import { Loading } from "../ui/Loading";
import { Badge } from "../ui/Notice";
import { useLoaded } from "../ui/useLoaded";
import { api, Failure } from "./api";
import styles from "./pupil.module.css";

export function OwnAnswers({ token, session }: { token: string; session: string }) {
  const { t } = useTranslation(["pupil", "quiz"]);
  const { data, error } = useLoaded(
    useCallback(() => {
      const request = { headers: bearer(token), params: { path: { session_id: session } } };
      return unwrap(api.GET("/api/v1/pupil/results/{session_id}/answers", request));
    }, [token, session]),
  );
  if (!data) return error ? <Failure error={error} /> : <Loading />;
  return (
    <Card title={t("answers.title")}>
      <ol className={styles.answers}>
        {data.map(({ text, answer, verdict, credit, counts, key, feedback }, place) => (
          <li key={place}>
            <RichText text={text || t("quiz:picture.alt")} />
            <Row>
              <Badge tone={verdict === "correct" ? "success" : "caution"}>
                {credit ? t("quiz:feedback.inPart", { share: credit }) : t(`answers.${verdict}`)}
              </Badge>
              {!counts && <Badge>{t("answers.notCounted")}</Badge>}
            </Row>
            {answer.length > 0 && (
              <RichText text={t("answers.yours", { answer: answer.join("; ") })} />
            )}
            {verdict !== "correct" && (
              <RichText text={t("quiz:feedback.key", { answers: key.join("; ") })} />
            )}
            {feedback && (
              <Hint>
                <RichText text={feedback} />
              </Hint>
            )}
          </li>
        ))}
      </ol>
    </Card>
  );
}
