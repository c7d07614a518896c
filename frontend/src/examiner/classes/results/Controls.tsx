import { useNavigate } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { Card, Row } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { Switch } from "../../../ui/Switch";
import { api, useChange } from "../../api";
import { Confirm } from "../../shell/Confirm";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { changeAssignment, type Place } from "../records";

interface Props {
  place: Place;
  results: Schemas["ClassResults"];
  /** Then `results` may be older than what the screen shows. */
  isLive: boolean;
}

export function Controls({ place, results, isLive }: Props) {
  const { t } = useTranslation("classes");
  const navigate = useNavigate();
  const { assignment, pupils } = results;
  const {
    mode,
    open = true,
    archived,
    pupils_started,
    marks_released,
    answers_released,
  } = assignment;
  const change = (body: Schemas["AssignmentChange"]) => changeAssignment(place, body);
  const toggle = useChange((open: boolean) => change({ open }));
  const release = useChange(() => change({ release_marks: "at_once" }));
  const shown = answers_released ? "both" : marks_released ? "marks" : "nothing";
  const isSat =
    (mode === "exam" && assignment.phase === "open") ||
    pupils.some((it) => it.in_progress) ||
    (isLive && open);
  return (
    <Card>
      {archived ? (
        <Notice>{t("quizzes.archivedHint")}</Notice>
      ) : (
        <Switch
          label={t("quizzes.open")}
          hint={t("quizzes.openHint")}
          isSelected={toggle.isPending ? toggle.variables : open}
          onChange={toggle.mutate}
        />
      )}
      {assignment.waits_for_exam && <Notice>{t("quizzes.waitingHint")}</Notice>}
      {mode === "exam" && (
        <p>
          {t(`release.${shown}`)}{" "}
          {shown === "marks" && assignment.release_answers === "when_closed" && t("release.until")}
        </p>
      )}
      <ErrorNotice error={toggle.error ?? release.error} />
      <Row>
        {isSat && (
          <Confirm
            label={t("quizzes.end")}
            namespace="classes"
            action={() => change({ open: false, end_attempts: true })}
          >
            {t(mode === "exam" ? "quizzes.endExamText" : "quizzes.endText")}
          </Confirm>
        )}
        {shown === "nothing" && (
          <Button isPending={release.isPending} onPress={() => release.mutate()}>
            {t("release.showMarks")}
          </Button>
        )}
        {shown === "marks" && pupils_started > 0 && (
          <Confirm
            label={t("release.showAnswers")}
            namespace="classes"
            action={() => change({ release_answers: "at_once" })}
          >
            {t("release.showAnswersText")}
          </Confirm>
        )}
        {pupils_started === 0 && !isLive && (
          <Confirm
            label={t("quizzes.withdraw")}
            namespace="classes"
            action={() =>
              unwrap(
                api.DELETE("/api/v1/classes/{class_id}/assignments/{assignment_id}", {
                  params: { path: place },
                }),
              )
            }
            onDone={() => void navigate({ to: `/classes/${place.class_id}`, replace: true })}
          >
            {t("quizzes.withdrawText")}
          </Confirm>
        )}
      </Row>
    </Card>
  );
}
