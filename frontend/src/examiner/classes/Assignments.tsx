import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { CalendarRange } from "lucide-react";
import { Suspense, useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { buttonClass } from "../../ui/Button";
import { Card, Hint, Row } from "../../ui/Layout";
import { List, ListRow } from "../../ui/List";
import { Badge } from "../../ui/Notice";
import { api } from "../api";
import { AddButton } from "../shell/AddButton";
import { useDates } from "../shell/dates";
import { FOLLOW_INTERVAL_MS } from "../shell/queries";
import { AssignDialog } from "./AssignDialog";
import { Gradebook } from "./Gradebook";
import { type Assignment, ofClass, type SchoolClass, wallTime } from "./records";

export function Assignments({ schoolClass }: { schoolClass: SchoolClass }) {
  const classId = schoolClass.id;
  const { t } = useTranslation("classes");
  const inBrief = useTermsInBrief();
  const [isAssigning, setAssigning] = useState(false);
  const assignments = useSuspenseQuery({
    queryKey: ["classes", classId, "assignments"],
    queryFn: () => unwrap(api.GET("/api/v1/classes/{class_id}/assignments", ofClass(classId))),
    refetchInterval: FOLLOW_INTERVAL_MS,
  }).data;
  return (
    <Card title={t("quizzes.title")}>
      {assignments.length === 0 ? (
        <Hint>{t("quizzes.none")}</Hint>
      ) : (
        <List label={t("quizzes.title")}>
          {assignments.map((it) => (
            <ListRow
              key={it.id}
              title={<Link to={`/classes/${classId}/results/${it.id}`}>{it.title}</Link>}
              badge={<AssignmentBadges assignment={it} />}
              detail={`${inBrief(it)} · ${t("quizzes.started", { number: it.pupils_started })}`}
            />
          ))}
        </List>
      )}
      <Row>
        <AddButton label={t("quizzes.assign")} onPress={() => setAssigning(true)} />
        {assignments.length > 0 && (
          <>
            <Link to={`/classes/${classId}/term`} className={buttonClass()}>
              <CalendarRange />
              {t("term.title")}
            </Link>
            <Gradebook classId={classId} />
          </>
        )}
      </Row>
      <Suspense>
        {isAssigning && (
          <AssignDialog schoolClass={schoolClass} onClose={() => setAssigning(false)} />
        )}
      </Suspense>
    </Card>
  );
}

export function useTermsInBrief() {
  const { t } = useTranslation(["classes", "quiz"]);
  const { day, dayAndTime } = useDates();
  return ({ opens_at, closes_at, created_at, limit_seconds, attempts, policy }: Assignment) =>
    [
      !opens_at && !closes_at && day(created_at),
      opens_at && t("terms.from", { when: dayAndTime(wallTime(opens_at)) }),
      closes_at && t("terms.until", { when: dayAndTime(wallTime(closes_at)) }),
      limit_seconds && t("quiz:minutes", { minutes: limit_seconds / 60 }),
      attempts && t("terms.attemptCount", { number: attempts }),
      policy === "fixed" && t("quiz:policies.fixed"),
    ]
      .filter(Boolean)
      .join(" · ");
}

export function AssignmentBadges({ assignment }: { assignment: Assignment }) {
  const { mode, phase, archived, waits_for_exam } = assignment;
  const { t } = useTranslation(["classes", "quiz"]);
  const state = archived ? "archived" : phase === "open" && waits_for_exam ? "waiting" : phase;
  return (
    <>
      <Badge tone={mode === "exam" ? "caution" : "note"}>{t(`quiz:modes.${mode}`)}</Badge>{" "}
      <Badge tone={state === "open" ? "success" : undefined}>{t(`quizzes.phases.${state}`)}</Badge>
    </>
  );
}
