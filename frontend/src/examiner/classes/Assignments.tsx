import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import { Suspense, useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Card, Hint, Row } from "../../ui/Layout";
import { List, ListRow } from "../../ui/List";
import { Badge } from "../../ui/Notice";
import { api } from "../api";
import { useDates } from "../shell/dates";
import { FOLLOW_INTERVAL_MS } from "../shell/queries";
import { AssignDialog } from "./AssignDialog";
import { Gradebook } from "./Gradebook";
import { type Assignment, ofClass } from "./records";

export function Assignments({ classId }: { classId: string }) {
  const { t } = useTranslation("classes");
  const { day } = useDates();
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
              detail={`${day(it.created_at)} · ${t("quizzes.started", { number: it.pupils_started })}`}
            />
          ))}
        </List>
      )}
      <Row>
        <Button variant="primary" onPress={() => setAssigning(true)}>
          <Plus />
          {t("quizzes.assign")}
        </Button>
        {assignments.length > 0 && <Gradebook classId={classId} />}
      </Row>
      <Suspense>
        {isAssigning && <AssignDialog classId={classId} onClose={() => setAssigning(false)} />}
      </Suspense>
    </Card>
  );
}

export function AssignmentBadges({ assignment }: { assignment: Assignment }) {
  const { mode, open, archived } = assignment;
  const { t } = useTranslation(["classes", "quiz"]);
  return (
    <>
      <Badge tone={mode === "exam" ? "caution" : "note"}>{t(`quiz:modes.${mode}`)}</Badge>{" "}
      <Badge tone={open && !archived ? "success" : undefined}>
        {archived ? t("quizzes.isArchived") : open ? t("quizzes.isOpen") : t("quizzes.isClosed")}
      </Badge>
    </>
  );
}
