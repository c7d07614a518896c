import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Card, Row } from "../../ui/Layout";
import { NotForReaders } from "../access/readers";
import { api, useChange } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";

/** The server refuses if another answer has been flagged since `alertedAt`. */
export function Acknowledge({ id, alertedAt }: { id: string; alertedAt: string }) {
  const { t } = useTranslation("reports");
  const acknowledge = useChange(() =>
    unwrap(
      api.PUT("/api/v1/sessions/{session_id}/acknowledgement", {
        params: { path: { session_id: id } },
        body: { alerted_at: alertedAt },
      }),
    ),
  );
  return (
    <Card>
      <p>{t("flagged.text")}</p>
      <ErrorNotice error={acknowledge.error} namespace="reports" />
      <NotForReaders>
        <Row>
          <Button isPending={acknowledge.isPending} onPress={() => acknowledge.mutate()}>
            {t("flagged.takenUp")}
          </Button>
        </Row>
      </NotForReaders>
    </Card>
  );
}
