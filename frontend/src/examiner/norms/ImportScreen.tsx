import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { Download, Upload } from "lucide-react";
import { useState } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Card, Hint, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { api, sending } from "../api";
import { download } from "../shell/download";
import { ErrorNotice } from "../shell/ErrorNotice";
import { useEquipment, useScoreChoice } from "./fields";
import { NewRecord } from "./NewRecord";
import { BandTable } from "./tables";

export default function ImportScreen() {
  const { t } = useTranslation("norms");
  const [score, scoreCard] = useScoreChoice();
  const [chosenEquipment, equipmentCard] = useEquipment();
  const equipment = score.speed ? chosenEquipment : undefined;
  const [file, setFile] = useState<File>();
  const params = { query: { instrument: score.instrument, form: score.form } };
  const preview = useQuery({
    queryKey: ["norm-table", params, file?.name, file?.lastModified, file?.size],
    queryFn: file
      ? () => unwrap(api.POST("/api/v1/norm-table-preview", { params, ...sending(file) }))
      : skipToken,
    staleTime: "static",
    gcTime: 0,
  });
  const template = useMutation({
    mutationFn: () => download(api.GET("/api/v1/norm-template", { parseAs: "blob" })),
  });
  const { problems = [], bands = [], percentile_bands = [] } = preview.data ?? {};
  const table = bands.length + percentile_bands.length > 0 && { bands, percentile_bands };

  return (
    <NewRecord
      title={t("import.title")}
      save={
        table
          ? (described) =>
              unwrap(
                api.POST("/api/v1/norms", { body: { ...described, ...table, score, equipment } }),
              )
          : undefined
      }
    >
      {scoreCard}
      {score.speed && equipmentCard}
      <Card title={t("import.file")}>
        <Hint>{t("import.hint")}</Hint>
        <Row>
          <FileTrigger
            acceptedFileTypes={[".csv", ".tsv", ".txt", ".xlsx"]}
            onSelect={(files) => files?.[0] && setFile(files[0])}
          >
            <Button isPending={preview.isFetching}>
              <Upload />
              {t("import.choose")}
            </Button>
          </FileTrigger>
          <Button variant="quiet" isPending={template.isPending} onPress={() => template.mutate()}>
            <Download />
            {t("import.template")}
          </Button>
        </Row>
        {file && <Hint>{file.name}</Hint>}
        <ErrorNotice error={preview.error ?? template.error} namespace="norms" />
        <Problems problems={problems.filter(({ blocks }) => blocks)} blocks />
        <Problems problems={problems.filter(({ blocks }) => !blocks)} />
        {table && <BandTable {...table} />}
      </Card>
    </NewRecord>
  );
}

function Problems({ problems, blocks }: { problems: Schemas["TableProblem"][]; blocks?: true }) {
  const { t } = useTranslation("norms");
  if (problems.length === 0) return null;
  return (
    <Notice tone={blocks ? "danger" : "caution"} role={blocks ? "alert" : "status"}>
      {blocks && <strong>{t("import.mend")}</strong>}
      {problems.map(({ code, row, column, value }, place) => (
        <p key={place}>
          {t("import.row", { row })} {t(`problems.${code}`, { column, value })}
        </p>
      ))}
    </Notice>
  );
}
