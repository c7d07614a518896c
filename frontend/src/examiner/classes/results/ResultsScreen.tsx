import { useSuspenseQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { RotateCw, UserCog, UsersRound } from "lucide-react";
import { startTransition, useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { Choices } from "../../../ui/Choices";
import { EmptyState } from "../../../ui/EmptyState";
import { Card, Row, Stack } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { NotForReaders } from "../../access/readers";
import { api } from "../../api";
import { EditButton } from "../../shell/EditButton";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { Page } from "../../shell/Page";
import { AssignmentBadges, useTermsInBrief } from "../Assignments";
import { type Counted, CountedField, Gradebook } from "../Gradebook";
import { useClass } from "../records";
import { TermsDialog } from "../TermsDialog";
import { AllowanceDialog } from "./AllowanceDialog";
import { ByPupil } from "./ByPupil";
import { ByQuestion } from "./ByQuestion";
import { ByTopic } from "./ByTopic";
import { Controls } from "./Controls";
import { Live } from "./Live";
import { RegradeTrail } from "./Regrade";

const VIEWS = ["pupil", "topic", "question", "live"] as const;

export default function ResultsScreen({ id }: { id: string }) {
  const { t } = useTranslation(["classes", "quiz", "banks"]);
  const place = {
    class_id: id,
    assignment_id: (useParams({ strict: false }) as { assignment: string }).assignment,
  };
  const schoolClass = useClass(id);
  const inBrief = useTermsInBrief();
  const [attempt, setAttempt] = useState<Counted>();
  const [view, setView] = useState<(typeof VIEWS)[number]>("pupil");
  const [dialog, setDialog] = useState<"terms" | "allowances">();
  const close = () => setDialog(undefined);
  const params = { path: place, query: { attempt } };
  const { data, error, refetch, isFetching } = useSuspenseQuery({
    queryKey: ["classes", id, "results", place.assignment_id, attempt],
    queryFn: () =>
      unwrap(api.GET("/api/v1/classes/{class_id}/assignments/{assignment_id}/results", { params })),
  });
  const { assignment, pupils } = data;
  const rows = { pupil: pupils, topic: data.topics, question: data.questions, live: pupils }[view];
  const suspects = data.questions.filter(({ likelier_key }) => likelier_key).length;

  function show(chosen: typeof view) {
    if (view === "live") void refetch();
    setView(chosen);
  }

  return (
    <Page
      title={assignment.title}
      subtitle={
        <>
          <AssignmentBadges assignment={assignment} /> {inBrief(assignment)}
        </>
      }
      back={{ to: `/classes/${id}`, label: schoolClass.name }}
      actions={
        <>
          <EditButton onPress={() => setDialog("terms")} />
          <NotForReaders>
            {pupils.length > 0 && (
              <Button onPress={() => setDialog("allowances")}>
                <UserCog />
                {t("allow.title")}
              </Button>
            )}
          </NotForReaders>
          <Button isPending={isFetching} onPress={() => void refetch()}>
            <RotateCw />
            {t("results.refresh")}
          </Button>
          <Gradebook classId={id} assignment={assignment.id} counted={attempt} />
        </>
      }
    >
      <ErrorNotice error={error} />
      {pupils.some(({ credited_seconds }) => credited_seconds > 0) && (
        <Notice tone="caution">{t("results.outage")}</Notice>
      )}
      {suspects > 0 && view !== "live" && (
        <Notice tone="caution">
          <Stack>
            <p>{t("correct.suspects", { number: suspects })}</p>
            {view !== "question" && (
              <Row>
                <Button onPress={() => show("question")}>{t("correct.look")}</Button>
              </Row>
            )}
          </Stack>
        </Notice>
      )}
      <Choices
        label={t("results.by")}
        layout="row"
        choices={VIEWS.map((value) => ({ value, label: t(`results.${value}`) }))}
        value={view}
        onChange={show}
      />
      {view !== "live" && pupils.some(({ attempts }) => attempts > 1) && (
        <CountedField
          value={attempt ?? assignment.counted ?? "latest"}
          onChange={(it) => startTransition(() => setAttempt(it))}
        />
      )}
      {rows.length === 0 ? (
        <EmptyState
          Icon={UsersRound}
          text={t(`results.none.${view === "live" ? "pupil" : view}`)}
        />
      ) : (
        <Card>
          {view === "pupil" && <ByPupil place={place} results={data} />}
          {view === "topic" && <ByTopic topics={data.topics} />}
          {view === "question" && <ByQuestion place={place} results={data} />}
          {view === "live" && <Live place={place} isAdaptive={assignment.policy !== "fixed"} />}
        </Card>
      )}
      <NotForReaders>
        <Controls place={place} results={data} isLive={view === "live"} />
      </NotForReaders>
      {view !== "live" && <RegradeTrail regrades={data.regrades} />}
      {dialog === "terms" && (
        <TermsDialog schoolClass={schoolClass} assignment={assignment} onClose={close} />
      )}
      {dialog === "allowances" && (
        <AllowanceDialog schoolClass={schoolClass} results={data} onClose={close} />
      )}
    </Page>
  );
}
