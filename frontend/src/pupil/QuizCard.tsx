import { Timer } from "lucide-react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../api/client";
import { pickLanguage } from "../i18n/languages";
import { LEVELS } from "../instruments/quiz/name";
import { bearer } from "../runner/session/token";
import { Button } from "../ui/Button";
import { Disclosure } from "../ui/Disclosure";
import { SelectField } from "../ui/Field";
import { Card, Columns, Hint, Row } from "../ui/Layout";
import { Badge } from "../ui/Notice";
import { useFields } from "../ui/useFields";
import { api, Failure, useRequest } from "./api";
import { Mark } from "./Mark";
import styles from "./pupil.module.css";

interface Props {
  token: string;
  quiz: Schemas["PupilAssignment"];
  timeZone: string;
  onResult: (session: string) => void;
}

export function QuizCard({ token, quiz, timeZone, onResult }: Props) {
  const { t, i18n } = useTranslation(["pupil", "quiz"]);
  const [start, bind] = useFields({ level: "" as (typeof LEVELS)[number] | "", topic: "" });
  const request = useRequest();

  async function open() {
    const language = pickLanguage([i18n.language]);
    const attempt = await unwrap(
      api.POST("/api/v1/pupil/assignments/{assignment_id}/attempts", {
        headers: bearer(token),
        params: { path: { assignment_id: quiz.id } },
        body: { start_level: start.level || null, start_topic: start.topic || null, language },
      }),
    );
    const link = { session: attempt.session_id, token: attempt.token, lang: language, pupil: "1" };
    // Replaced, so that Back shows nothing of a pupil who has since signed out.
    location.replace(`/run#${new URLSearchParams(link)}`);
  }

  const [last, ...earlier] = quiz.attempts.filter(({ status }) => status !== "running").reverse();
  const starts = quiz.next_action === "start";
  const seconds = quiz.time_limit_seconds;
  const isFixed = quiz.policy === "fixed";
  const isElsewhere = timeZone !== Intl.DateTimeFormat().resolvedOptions().timeZone;
  const when = (moment: string) =>
    new Date(moment).toLocaleString(i18n.language, {
      ...{ weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" },
      timeZone,
      timeZoneName: isElsewhere ? "short" : undefined,
    });
  const isAhead = !quiz.obstacle || quiz.obstacle === "not_open_yet";
  return (
    <Card title={quiz.title}>
      <Row>
        <Badge tone={quiz.mode === "exam" ? "caution" : "note"}>
          {t(`quiz:modes.${quiz.mode}`)}
        </Badge>
        <span>
          {isFixed
            ? t("quiz:exactly", { number: quiz.max_length })
            : t("quiz:upTo", { count: quiz.max_length })}
        </span>
        {seconds && (
          <span className={styles.time}>
            <Timer />
            {t("quiz:minutes", { minutes: seconds / 60 })}
          </span>
        )}
      </Row>
      {isAhead && (
        <div className={styles.terms}>
          {quiz.obstacle && quiz.opens_at && <p>{t("opens", { when: when(quiz.opens_at) })}</p>}
          {quiz.closes_at && <p>{t("closes", { when: when(quiz.closes_at) })}</p>}
          {quiz.extra_seconds > 0 && <p>{t("extraTime", { minutes: quiz.extra_seconds / 60 })}</p>}
          {starts && quiz.attempts_left !== null && (
            <p>{t("attemptsLeft", { number: quiz.attempts_left })}</p>
          )}
        </div>
      )}
      <Mark quiz={quiz} />
      {last && !quiz.marks_released && <Hint>{t("errors.marks_held")}</Hint>}
      {starts && (
        <Hint>
          {t(`about.${isFixed ? "fixed" : quiz.mode}`)} {seconds && t("about.timed")}{" "}
          {quiz.mode === "exam" && (seconds || quiz.closes_at) && t("about.unanswered")}
        </Hint>
      )}
      {starts && quiz.policy === "stradaptive" && (
        <Columns>
          <SelectField
            {...bind("level")}
            label={t("startLevel")}
            options={[
              { value: "", label: t("chooseForMe") },
              ...LEVELS.map((value) => ({ value, label: t(`quiz:levels.${value}`) })),
            ]}
          />
          {quiz.topics.length > 1 && (
            <SelectField
              {...bind("topic")}
              label={t("startTopic")}
              options={[
                { value: "", label: t("chooseForMe") },
                ...quiz.topics.map((value) => ({ value, label: value })),
              ]}
            />
          )}
        </Columns>
      )}
      <Failure error={request.error} />
      {quiz.obstacle ? (
        <Hint>{t(`errors.${quiz.obstacle}`)}</Hint>
      ) : (
        <Button
          variant="primary"
          size="large"
          isPending={request.isPending}
          onPress={() => request.run(open)}
        >
          {starts ? (last ? t("again") : t("start")) : t("continue")}
        </Button>
      )}
      {last && quiz.marks_released && (
        <Button onPress={() => onResult(last.session_id)}>{t("lastResult")}</Button>
      )}
      {earlier.length > 0 && quiz.marks_released && (
        <Disclosure title={t("earlierResults")}>
          {earlier.map(({ number, session_id, started_at }) => (
            <Button key={number} onPress={() => onResult(session_id)}>
              {t("attempt", { number, day: new Date(started_at) })}
            </Button>
          ))}
        </Disclosure>
      )}
    </Card>
  );
}
