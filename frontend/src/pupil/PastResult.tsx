import { ArrowLeft } from "lucide-react";
import { useCallback, useEffect } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../api/client";
import { Result } from "../instruments/quiz/result/Result";
import { bearer } from "../runner/session/token";
import { Button } from "../ui/Button";
import { Row } from "../ui/Layout";
import { Loading } from "../ui/Loading";
import { useLoaded } from "../ui/useLoaded";
import { api, Failure } from "./api";
import { Mark } from "./Mark";
import { OwnAnswers } from "./OwnAnswers";

interface Props {
  token: string;
  session: string;
  quiz: Schemas["PupilAssignment"] | undefined;
  onBack: () => void;
}

export function PastResult({ token, session, quiz, onBack }: Props) {
  const { t } = useTranslation("pupil");
  const { data, error } = useLoaded(
    useCallback(() => {
      const request = { headers: bearer(token), params: { path: { session_id: session } } };
      return unwrap(api.GET("/api/v1/pupil/results/{session_id}", request));
    }, [token, session]),
  );
  // The mark's own verdict is then the same one, or the teacher's in place of it.
  const saysVerdict = quiz?.mark?.reason || (quiz?.mode === "exam" && quiz.attempts.length === 1);
  useEffect(() => void scrollTo(0, 0), []);
  return (
    <>
      <Row>
        <Button autoFocus onPress={onBack}>
          <ArrowLeft />
          {t("title")}
        </Button>
      </Row>
      <Failure error={error} />
      {quiz && <Mark quiz={quiz} />}
      {data ? (
        <Result result={saysVerdict ? { ...data, passed: null } : data} isInClass />
      ) : (
        !error && <Loading />
      )}
      {data && quiz?.answers_released && <OwnAnswers token={token} session={session} />}
    </>
  );
}
