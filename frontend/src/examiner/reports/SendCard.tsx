import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { Download, Signature } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { Button, buttonClass } from "../../ui/Button";
import { Card, Row } from "../../ui/Layout";
import { NotForReaders } from "../access/readers";
import { api, useChange } from "../api";
import type { Session } from "../sessions/records";
import { download } from "../shell/download";
import { ErrorNotice } from "../shell/ErrorNotice";
import { FormDialog } from "../shell/FormDialog";
import { addSitting, sittingsQuery } from "../sittings/records";
import { useFileChoices } from "./FileChoices";

interface Props {
  session: Session;
  /** Training and questionnaires have only a technical report. */
  isTest: boolean;
  revision: number | undefined;
}

/** From one test's report to a file for someone else. */
export function SendCard({ session, isTest, revision }: Props) {
  const { t } = useTranslation("reports");
  const navigate = useNavigate();
  const [isChoosing, setChoosing] = useState(false);
  const { id, test_taker_id, language } = session;
  const sittings = useQuery({ ...sittingsQuery({ session_id: id }), enabled: isTest }).data;
  const write = useChange(
    () => addSitting({ test_taker_id: test_taker_id ?? "", session_ids: [id], language }),
    (sitting) => void navigate({ to: `/sittings/${sitting.id}` }),
  );
  return (
    <Card title={t("send.title")}>
      {isTest && (
        <NotForReaders>
          <p>{t("send.about")}</p>
        </NotForReaders>
      )}
      <Row>
        {sittings?.[0] && (
          <Link to={`/sittings/${sittings[0].id}`} className={buttonClass()}>
            <Signature />
            {t("send.toSitting")}
          </Link>
        )}
        {sittings?.length === 0 && (
          <NotForReaders>
            <Button isPending={write.isPending} onPress={() => write.mutate()}>
              <Signature />
              {t("send.write")}
            </Button>
          </NotForReaders>
        )}
        <Button onPress={() => setChoosing(true)}>
          <Download />
          {t("send.other")}
        </Button>
      </Row>
      <ErrorNotice error={write.error} namespace="reports" />
      {isChoosing && (
        <FileDialog {...{ session, isTest, revision }} onClose={() => setChoosing(false)} />
      )}
    </Card>
  );
}

function FileDialog({ session, isTest, revision, onClose }: Props & { onClose: () => void }) {
  const { t } = useTranslation("reports");
  const [query, choices] = useFileChoices(isTest ? "referrer" : "technical", isTest);
  const params = { path: { session_id: session.id }, query: { ...query, revision } };
  const pdf = useMutation({
    mutationFn: (kind: "report.pdf" | "fhir") =>
      download(api.GET(`/api/v1/sessions/{session_id}/${kind}`, { params, parseAs: "blob" })),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={t("send.other")}
      change={pdf}
      namespace="reports"
      submitLabel={t("download")}
      otherButton={
        session.test_taker_id &&
        session.instrument !== "training" && (
          <Button type="submit" value="fhir">
            {t("send.fhir")}
          </Button>
        )
      }
      onSubmit={(button) => pdf.mutate(button === "fhir" ? "fhir" : "report.pdf")}
      onClose={onClose}
    >
      {choices}
    </FormDialog>
  );
}
