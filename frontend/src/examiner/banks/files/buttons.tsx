import { useMutation } from "@tanstack/react-query";
import { FileSpreadsheet, Upload } from "lucide-react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { Button, type ButtonLook } from "../../../ui/Button";
import { api } from "../../api";
import { download } from "../../shell/download";
import { ErrorNotice } from "../../shell/ErrorNotice";
import type { BankKind } from "../records";

interface Props extends ButtonLook {
  onFile: (file: File) => void;
}

export function ImportButton({ onFile, ...look }: Props) {
  const { t } = useTranslation("banks");
  return (
    <FileTrigger onSelect={(files) => files?.[0] && onFile(files[0])}>
      <Button {...look}>
        <Upload />
        {t("import.title")}
      </Button>
    </FileTrigger>
  );
}

export function TemplateButton({ kind }: { kind: BankKind }) {
  const { t } = useTranslation("banks");
  const save = useMutation({
    mutationFn: () =>
      download(
        api.GET("/api/v1/question-template", { params: { query: { kind } }, parseAs: "blob" }),
      ),
  });
  return (
    <>
      <Button isPending={save.isPending} onPress={() => save.mutate()}>
        <FileSpreadsheet />
        {t("import.template")}
      </Button>
      <ErrorNotice error={save.error} />
    </>
  );
}
