import { Upload } from "lucide-react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { ApiError } from "../../api/client";
import { Button } from "../../ui/Button";
import { Card, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { useChange } from "../api";
import { ErrorNotice, useErrorText } from "../shell/ErrorNotice";
import { readLogs } from "./logFile";
import { importLog } from "./records";

/** One that is refused does not hold up the rest, and a file may be brought any number of times. */
async function importFile(file: File) {
  const logs = await readLogs(file);
  if (!logs) throw new ApiError(422, { code: "not_a_log_file" });
  const found = { stored: 0, apart: 0, dropped: 0, refused: [] as [number, ApiError][] };
  for (const [at, log] of logs.entries()) {
    try {
      found[(await importLog(log)).fate]++;
    } catch (error) {
      if (!(error instanceof ApiError && [409, 413, 422].includes(error.status))) throw error;
      found.refused.push([at + 1, error]);
    }
  }
  return found;
}

export function ImportCard() {
  const { t } = useTranslation("offline");
  const describe = useErrorText("offline");
  const { data, error, isPending, mutate } = useChange(importFile);
  return (
    <Card title={t("import.title")}>
      <p>{t("import.about")}</p>
      <Row>
        <FileTrigger onSelect={(files) => files?.[0] && mutate(files[0])}>
          <Button isPending={isPending}>
            <Upload /> {t("import.choose")}
          </Button>
        </FileTrigger>
      </Row>
      <ErrorNotice error={error} namespace="offline" />
      {data && (
        <Notice tone={data.refused.length > 0 ? "danger" : "success"} role="status">
          <p>{t("import.stored", { number: data.stored + data.apart })}</p>
          {data.dropped > 0 && <p>{t("import.dropped", { number: data.dropped })}</p>}
          {data.refused.map(([number, cause]) => (
            <p key={number}>{t("import.refused", { number, cause: describe(cause) })}</p>
          ))}
        </Notice>
      )}
    </Card>
  );
}
