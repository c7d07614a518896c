import { useMutation } from "@tanstack/react-query";
import { Download, Send } from "lucide-react";
import { useTranslation } from "react-i18next";

import { type Post, sendLogs } from "../../tablet/sending";
import { Button } from "../../ui/Button";
import { Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { ErrorNotice } from "../shell/ErrorNotice";
import { saveLogs } from "./logFile";
import type { OnTablet } from "./records";

/** It names nobody, so it needs no PIN. `post` sends as the examiner who is signed in. */
export function UnsentTests({ tablet, post }: { tablet: OnTablet; post?: Post }) {
  const { t } = useTranslation("offline");
  const { unsent, isPersistent } = tablet;
  const sending = useMutation({ mutationFn: () => sendLogs(post) });
  const count = new Set(unsent.filter(({ isTest }) => isTest).map((it) => it.sessionId)).size;
  const refusals = [...new Set(unsent.flatMap(({ refusal }) => refusal ?? []))];
  if (unsent.length === 0) {
    return (
      <Notice tone="success">{tablet.open ? t("unsent.noneFinished") : t("unsent.none")}</Notice>
    );
  }
  return (
    <>
      <Notice tone="caution" role="status">
        <strong>{count > 0 ? t("unsent.count", { count }) : t("unsent.changes")}</strong>{" "}
        {t("unsent.warning")} {!isPersistent && t("unsent.notPersistent")}
      </Notice>
      {refusals.map((code) => (
        <Notice key={code} tone="danger">
          {t([`errors.${code}`, "unsent.refused"], { code })}
        </Notice>
      ))}
      <ErrorNotice error={sending.error} namespace="offline" />
      <Row>
        <Button isPending={sending.isPending} onPress={() => sending.mutate()}>
          <Send /> {t("unsent.send")}
        </Button>
        <Button onPress={() => saveLogs(unsent)}>
          <Download /> {t("unsent.save")}
        </Button>
      </Row>
    </>
  );
}
