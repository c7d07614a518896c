import { useSuspenseQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import { RotateCw, UsersRound } from "lucide-react";
import { startTransition, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { Choices } from "../../../ui/Choices";
import { EmptyState } from "../../../ui/EmptyState";
import { Card, Row } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { Switch } from "../../../ui/Switch";
import { api, useChange } from "../../api";
import { Confirm } from "../../shell/Confirm";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { Page } from "../../shell/Page";
import { AssignmentBadges } from "../Assignments";
import { type Counted, CountedField, Gradebook } from "../Gradebook";
import { useClass } from "../records";
import { ByPupil } from "./ByPupil";
import { ByQuestion, ByTopic } from "./Summaries";

const VIEWS = ["pupil", "topic", "question"] as const;

export default function ResultsScreen({ id }: { id: string }) {
  const { t } = useTranslation(["classes", "quiz", "banks"]);
  const { assignment } = useParams({ strict: false }) as { assignment: string };
  const { name } = useClass(id);
  const [attempt, setAttempt] = useState<Counted>("latest");
  const [view, setView] = useState<(typeof VIEWS)[number]>("pupil");
  const params = { path: { class_id: id, assignment_id: assignment }, query: { attempt } };
  const { data, error, refetch, isFetching } = useSuspenseQuery({
    queryKey: ["classes", id, "results", assignment, attempt],
    queryFn: () =>
      unwrap(api.GET("/api/v1/classes/{class_id}/assignments/{assignment_id}/results", { params })),
  });
  const rows = { pupil: data.pupils, topic: data.topics, question: data.questions }[view];
  return (
    <Page
      title={data.assignment.title}
      subtitle={<AssignmentBadges assignment={data.assignment} />}
      back={{ to: `/classes/${id}`, label: name }}
      actions={
        <>
          <Button isPending={isFetching} onPress={() => void refetch()}>
            <RotateCw />
            {t("results.refresh")}
          </Button>
          <Gradebook classId={id} assignment={assignment} counted={attempt} />
        </>
      }
    >
      <ErrorNotice error={error} />
      {data.pupils.some(({ credited_seconds }) => credited_seconds > 0) && (
        <Notice tone="caution">{t("results.outage")}</Notice>
      )}
      <Choices
        label={t("results.by")}
        layout="row"
        choices={VIEWS.map((value) => ({ value, label: t(`results.${value}`) }))}
        value={view}
        onChange={setView}
      />
      {data.pupils.some(({ attempts }) => attempts > 1) && (
        <CountedField value={attempt} onChange={(it) => startTransition(() => setAttempt(it))} />
      )}
      {rows.length === 0 ? (
        <EmptyState Icon={UsersRound} text={t(`results.none.${view}`)} />
      ) : (
        <Card>
          {view === "pupil" && <ByPupil classId={id} results={data} />}
          {view === "topic" && <ByTopic topics={data.topics} />}
          {view === "question" && <ByQuestion questions={data.questions} />}
        </Card>
      )}
      <Controls classId={id} results={data} />
    </Page>
  );
}

function Controls({ classId, results }: { classId: string; results: Schemas["ClassResults"] }) {
  const { t } = useTranslation("classes");
  const navigate = useNavigate();
  const { id, open = true, archived, pupils_started } = results.assignment;
  const address = "/api/v1/classes/{class_id}/assignments/{assignment_id}";
  const params = { path: { class_id: classId, assignment_id: id } };
  const change = (body: Schemas["AssignmentChange"]) =>
    unwrap(api.PATCH(address, { params, body }));
  const toggle = useChange((open: boolean) => change({ open }));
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
      <ErrorNotice error={toggle.error} />
      {results.pupils.some(({ in_progress }) => in_progress) && (
        <Row>
          <Confirm
            label={t("quizzes.end")}
            namespace="classes"
            action={() => change({ open: false, end_attempts: true })}
          >
            {t("quizzes.endText")}
          </Confirm>
        </Row>
      )}
      {pupils_started === 0 && (
        <Row>
          <Confirm
            label={t("quizzes.withdraw")}
            namespace="classes"
            action={() => unwrap(api.DELETE(address, { params }))}
            onDone={() => void navigate({ to: `/classes/${classId}`, replace: true })}
          >
            {t("quizzes.withdrawText")}
          </Confirm>
        </Row>
      )}
    </Card>
  );
}
