import { useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { Suspense, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Choices } from "../../ui/Choices";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Hint } from "../../ui/Layout";
import { Loading } from "../../ui/Loading";
import { Confirmation } from "../../ui/Notice";
import { api } from "../api";
import type { SessionFilter } from "../sessions/records";
import { ErrorNotice } from "../shell/ErrorNotice";
import { useRedcapProject } from "./RedcapFields";

type Selection = SessionFilter & { study_id?: string };
type Preview = Schemas["ExportPreview"];
type Format = Preview["formats"][number];

export function ExportButton({ selection }: { selection: Selection }) {
  const { t } = useTranslation("exports");
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button onPress={() => setOpen(true)}>
        <Download />
        {t("open")}
      </Button>
      <Suspense>
        {isOpen && <ExportDialog selection={selection} onClose={() => setOpen(false)} />}
      </Suspense>
    </>
  );
}

/** By a plain link, so that the browser writes the file to disk as it comes. */
async function startDownload(body: Schemas["ExportRequest"]) {
  const { address } = await unwrap(api.POST("/api/v1/export/downloads", { body }));
  Object.assign(document.createElement("a"), { href: address, download: "" }).click();
}

function ExportDialog({ selection, onClose }: { selection: Selection; onClose: () => void }) {
  const { t } = useTranslation(["exports", "common"]);
  const [format, setFormat] = useState<Format>("csv");
  const { data: preview, error } = useQuery({
    queryKey: ["export", selection],
    queryFn: () => unwrap(api.GET("/api/v1/export/preview", { params: { query: selection } })),
    gcTime: 0,
  });
  const [project, projectFields] = useRedcapProject();
  const isRedcap = format === "redcap";
  const start = useMutation({
    mutationFn: () => startDownload({ ...selection, ...(isRedcap && project), format }),
  });

  return (
    <Dialog title={t("title")} onClose={onClose}>
      {!preview && !error && <Loading />}
      {preview && <Contents preview={preview} />}
      {preview && preview.sessions > 0 && (
        <>
          <Choices
            label={t("format")}
            choices={preview.formats.map((value) => ({
              value,
              label: t(`formats.${value}.name`),
              description: t(`formats.${value}.hint`),
            }))}
            value={format}
            onChange={setFormat}
          />
          {isRedcap && projectFields}
          {!start.isSuccess && <Hint>{t("personal")}</Hint>}
        </>
      )}
      {start.isSuccess && <Confirmation>{t("begun")}</Confirmation>}
      <ErrorNotice error={error ?? start.error} namespace="exports" />
      <DialogActions>
        <Button variant="quiet" onPress={onClose}>
          {t("common:close")}
        </Button>
        <Button
          variant="primary"
          isDisabled={!preview?.sessions}
          isPending={start.isPending}
          onPress={() => start.mutate()}
        >
          {t("download")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

function Contents({ preview: { sessions, partial, withdrawn } }: { preview: Preview }) {
  const { t } = useTranslation("exports");
  const sentences = [
    sessions > 0 ? t("holds", { count: sessions }) : t("nothing"),
    partial > 0 && t("partial", { count: partial }),
    withdrawn > 0 && t("withdrawn", { count: withdrawn }),
  ];
  return <p>{sentences.filter(Boolean).join(" ")}</p>;
}
