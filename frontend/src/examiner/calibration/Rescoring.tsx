import { skipToken, useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { api, useChange } from "../api";
import { NoteField } from "../reports/Revisions";
import { ErrorNotice } from "../shell/ErrorNotice";
import { FormDialog } from "../shell/FormDialog";
import { isUnfinished, nameOf, POLL_MS, type Subject } from "./records";

/** Brings all of a subject's earlier results under the version in use. */
export function Rescoring({ subject }: { subject: Subject }) {
  const { t } = useTranslation("revisions");
  const [isAsking, setAsking] = useState(false);
  const [id, setId] = useState<string>();
  const params = id && { path: { rescoring_id: id } };
  const { data: job, error } = useQuery({
    queryKey: ["rescoring", id],
    queryFn: params
      ? () => unwrap(api.GET("/api/v1/rescorings/{rescoring_id}", { params }))
      : skipToken,
    refetchInterval: ({ state }) => (isUnfinished(state.data) ? POLL_MS : false),
  });
  return (
    <>
      <Row>
        <Button isPending={isUnfinished(job)} onPress={() => setAsking(true)}>
          <RefreshCw />
          {t("all.title")}
        </Button>
      </Row>
      <ErrorNotice error={error} namespace="revisions" />
      {job && (
        <Notice tone={job.error ? "danger" : job.ended_at ? "success" : "note"} role="status">
          {t(`all.${job.error ? "failed" : job.ended_at ? "done" : "running"}`, {
            ...job.tally,
            percent: Math.round(job.progress * 100),
          })}
        </Notice>
      )}
      {isAsking && <Ask subject={subject} onStarted={setId} onClose={() => setAsking(false)} />}
    </>
  );
}

function Ask(props: { subject: Subject; onStarted: (id: string) => void; onClose: () => void }) {
  const { subject, onStarted, onClose } = props;
  const { t } = useTranslation("revisions");
  const [note, setNote] = useState("");
  const body = { ...nameOf(subject), version: subject.version.number, note };
  const start = useChange(
    () => unwrap(api.POST("/api/v1/rescorings", { body })),
    ({ id }) => {
      onStarted(id);
      onClose();
    },
  );
  return (
    <FormDialog
      title={t("all.title")}
      change={start}
      namespace="revisions"
      submitLabel={t("submit")}
      onSubmit={() => start.mutate()}
      onClose={onClose}
    >
      <p>{t("all.effect", { version: body.version })}</p>
      <NoteField value={note} onChange={setNote} />
    </FormDialog>
  );
}
