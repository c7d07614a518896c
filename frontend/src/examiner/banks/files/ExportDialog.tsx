import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../../api/client";
import { Choices } from "../../../ui/Choices";
import { Notice } from "../../../ui/Notice";
import { api } from "../../api";
import { download } from "../../shell/download";
import { FormDialog } from "../../shell/FormDialog";
import { type Bank, kindOf } from "../records";
import { Notices } from "./Notices";

const NAMES = {
  moodle_xml: "Moodle XML",
  csv: "CSV",
  gift: "GIFT",
  redcap: "REDCap",
  parameters: "catR CSV",
};
type Format = keyof typeof NAMES;

const FORMATS = {
  quiz: ["moodle_xml", "csv", "gift", "parameters"],
  questionnaire: ["csv", "redcap", "parameters"],
} as const;

interface Props {
  bank: Bank;
  /** The draft, unless given. */
  version?: number;
  onClose: () => void;
}

export function ExportDialog({ bank, version, onClose }: Props) {
  const { t } = useTranslation("banks");
  const offered = FORMATS[kindOf(bank)];
  const [format, setFormat] = useState<Format>(offered[0]);
  const path = { bank_id: bank.id };
  const query = { format, version };
  const losses = useQuery({
    queryKey: ["banks", bank.id, "losses", query],
    queryFn: () =>
      unwrap(api.GET("/api/v1/banks/{bank_id}/export-losses", { params: { path, query } })),
  }).data;
  // Only losses that are on the screen are accepted. The server refuses any others.
  const accept_losses = !!losses?.length;
  const params = { path, query: { ...query, accept_losses } };
  const save = useMutation({
    mutationFn: () =>
      download(api.GET("/api/v1/banks/{bank_id}/export", { params, parseAs: "blob" })),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={t("export.title")}
      change={save}
      namespace="banks"
      submitLabel={accept_losses ? t("export.anyway") : t("export.download")}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <Choices
        label={t("export.format")}
        choices={offered.map((value) => ({
          value,
          label: NAMES[value],
          description: t(`export.formats.${value}`),
        }))}
        value={format}
        onChange={setFormat}
      />
      {accept_losses && (
        <>
          <Notice tone="caution" role="status">
            {t("export.losses")}
          </Notice>
          <Notices label={t("export.losses")} notices={losses} />
        </>
      )}
    </FormDialog>
  );
}
