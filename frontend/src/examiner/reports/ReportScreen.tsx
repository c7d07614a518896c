import { keepPreviousData, useMutation, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Download, Play } from "lucide-react";
import { Suspense, useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { isQuestionnaire } from "../../instruments/quiz/name";
import { Button, buttonClass } from "../../ui/Button";
import { Loading } from "../../ui/Loading";
import { Notice } from "../../ui/Notice";
import { useIsReader } from "../access/readers";
import { api } from "../api";
import { ConsoleCard } from "../console/ConsoleCard";
import { NotesCard } from "../console/Observations";
import { FollowUpCard } from "../questionnaires/FollowUpCard";
import { NAMES } from "../questionnaires/records";
import { useInstrumentTexts } from "../sessions/instruments";
import { sessionQuery } from "../sessions/records";
import { RunningSession } from "../sessions/RunningSession";
import { download } from "../shell/download";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Page } from "../shell/Page";
import { useReportQuery } from "../shell/reportQuery";
import { OfferCard } from "../training/OfferCard";
import { Acknowledge } from "./Acknowledge";
import { ReportDocument } from "./ReportDocument";
import { Revisions } from "./Revisions";
import { SendCard } from "./SendCard";

export default function ReportScreen({ id }: { id: string }) {
  const { t } = useTranslation(["reports", "sessions", "questionnaires", "uas"]);
  const { data: session, error: watchError } = useSuspenseQuery(sessionQuery(id));
  const { name } = useInstrumentTexts([session.instrument])(session.instrument);
  const [revision, setRevision] = useState<number>();
  const params = {
    path: { session_id: id },
    query: { ...useReportQuery(), revision },
  };
  const { test_taker_code: code } = session;
  const isOpinion = NAMES.some((each) => each === session.instrument);
  const isTraining = session.instrument === "training";
  const isRunning = session.status === "running";
  const [wasRunning] = useState(isRunning);
  const hasReport = !isRunning || session.seq > 1;
  const isReader = useIsReader();
  const isTest = Boolean(code) && !isOpinion && !isTraining;
  // Each reading is audited, so the report is read again only when the session has moved on.
  const report = useQuery({
    queryKey: ["reports", params, session.seq, session.revision],
    queryFn: () => unwrap(api.GET("/api/v1/sessions/{session_id}/report", { params })),
    enabled: hasReport,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
  const pdf = useMutation({
    mutationFn: () =>
      download(api.GET("/api/v1/sessions/{session_id}/report.pdf", { params, parseAs: "blob" })),
  });

  const place = report.data?.taken_in;

  function show(number: number | undefined) {
    setRevision(number);
    scrollTo({ top: 0 });
  }

  return (
    <Page
      title={report.data?.title ?? session.title ?? name}
      tabTitle={t("title")}
      back={
        place
          ? {
              to: `/classes/${place.class_id}/results/${place.assignment_id}`,
              label: t("classResults"),
            }
          : code
            ? { to: `/test-takers/${session.test_taker_id}`, label: code }
            : { to: `/questionnaires/${session.instrument}`, label: t("questionnaires:title") }
      }
      actions={
        report.data && (
          <>
            {code && !isRunning && !isReader && (
              <Link to={`/test-takers/${session.test_taker_id}/start`} className={buttonClass()}>
                <Play />
                {t("another")}
              </Link>
            )}
            <Button
              variant={isRunning ? "secondary" : "primary"}
              isPending={pdf.isPending}
              onPress={() => pdf.mutate()}
            >
              <Download />
              {t("download")}
            </Button>
          </>
        )
      }
    >
      <ErrorNotice error={pdf.error ?? report.error ?? watchError} />
      {report.isError && <Button onPress={() => void report.refetch()}>{t("shell:retry")}</Button>}
      {isRunning && code && !isTraining && !isReader && <RunningSession session={session} />}
      {isReader && !hasReport && <Notice>{t("sessions:running.waitingText")}</Notice>}
      {/* It stays when the test ends, so that a note in the making is not lost. */}
      <Suspense>
        {wasRunning && isTest && session.examiner && !isReader && (
          <ConsoleCard session={session} canSkip canStop={false} />
        )}
      </Suspense>
      {report.isLoading && <Loading />}
      {session.alerted_at && report.data && !report.isPlaceholderData && (
        <Acknowledge id={id} alertedAt={session.alerted_at} />
      )}
      {report.data && <ReportDocument report={report.data} />}
      <Suspense>
        {report.data && !isRunning && (
          <Revisions session={session} shown={report.data.revision ?? 1} onShow={show} />
        )}
      </Suspense>
      <Suspense>
        {report.data && isTest && <NotesCard session={session} canAdd={!wasRunning} />}
        {report.data && !isRunning && (
          <SendCard session={session} isTest={isTest} revision={revision} />
        )}
      </Suspense>
      {report.data && !isRunning && <OfferCard assessmentId={id} />}
      {report.data &&
        !isRunning &&
        !isOpinion &&
        !isTraining &&
        !isQuestionnaire(session.instrument) && <FollowUpCard testId={id} />}
    </Page>
  );
}
