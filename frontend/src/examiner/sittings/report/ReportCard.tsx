import {
  keepPreviousData,
  useIsMutating,
  useMutation,
  useQuery,
  useSuspenseQuery,
} from "@tanstack/react-query";
import { Download, Signature } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { Card, Facts, Row } from "../../../ui/Layout";
import { Loading } from "../../../ui/Loading";
import { NotForReaders } from "../../access/readers";
import { api } from "../../api";
import { useFileChoices } from "../../reports/FileChoices";
import { Sections } from "../../reports/ReportDocument";
import { download } from "../../shell/download";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { ofSitting, type Sitting } from "../records";
import { SavedText } from "../SavedText";
import styles from "./ReportCard.module.css";
import { SignDialog } from "./SignDialog";
import { SignedList } from "./SignedList";

export function ReportCard({ sitting }: { sitting: Sitting }) {
  const { t } = useTranslation(["sittings", "reports"]);
  const { id } = sitting;
  const [query, choices] = useFileChoices("referrer");
  const params = { path: { sitting_id: id }, query };
  const signed = useSuspenseQuery({
    queryKey: ["signed-reports", id],
    queryFn: () => unwrap(api.GET("/api/v1/sittings/{sitting_id}/signed-reports", ofSitting(id))),
  }).data;
  const draft = useQuery({
    queryKey: ["drafts", params, sitting.tests_given],
    queryFn: () => unwrap(api.GET("/api/v1/sittings/{sitting_id}/report", { params })),
    placeholderData: keepPreviousData,
  });
  const file = useMutation({
    mutationFn: (kind: "pdf" | "docx") =>
      download(
        api.GET(`/api/v1/sittings/{sitting_id}/report.${kind}`, { params, parseAs: "blob" }),
      ),
  });
  // Text that was typed a moment ago must be in what is signed.
  const isSettled = useIsMutating() === 0 && !draft.isFetching;
  const [signing, setSigning] = useState<"wanted" | { digest: string }>();
  if (signing === "wanted" && isSettled) setSigning(draft.isSuccess ? draft.data : undefined);
  const amended = signed.findLast(
    (it) => it.audience === query.audience && it.language === query.language,
  );
  const written = query.audience === "family" ? "family_words" : "conclusion";
  const document = draft.data?.document;

  return (
    <>
      <SignedList sittingId={id} reports={signed} />
      <Card title={t("report.title")}>
        {choices}
        <SavedText key={written} sitting={sitting} name={written} rows={6} />
        <ErrorNotice error={draft.error ?? file.error} namespace="reports" />
        <Row>
          <NotForReaders>
            <Button
              variant="primary"
              isPending={signing === "wanted"}
              onPress={() => setSigning("wanted")}
            >
              <Signature />
              {amended ? t("sign.amend") : t("sign.title")}
            </Button>
          </NotForReaders>
          {(["pdf", "docx"] as const).map((kind) => (
            <Button
              key={kind}
              isPending={file.isPending && file.variables === kind}
              onPress={() => file.mutate(kind)}
            >
              <Download />
              {t(`report.${kind}`)}
            </Button>
          ))}
        </Row>
      </Card>
      {draft.isLoading && <Loading />}
      {document && (
        <article lang={query.language} aria-label={t("report.preview")} className={styles.draft}>
          <h2>{t("report.draftOf", { title: document.title })}</h2>
          <Facts facts={document.facts} />
          <Sections sections={document.sections} />
        </article>
      )}
      {signing && signing !== "wanted" && (
        <SignDialog
          sittingId={id}
          wanted={{ ...query, digest: signing.digest }}
          amended={amended}
          onClose={() => {
            setSigning(undefined);
            void draft.refetch();
          }}
        />
      )}
    </>
  );
}
