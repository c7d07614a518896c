import { useQuery } from "@tanstack/react-query";
import { useCallback, useId, useState } from "react";
import { useTranslation } from "react-i18next";

import { ApiError, type Schemas, unwrap } from "../../../api/client";
import { PictureSource } from "../../../instruments/quiz/content/Picture";
import { Button } from "../../../ui/Button";
import { Dialog, DialogActions } from "../../../ui/Dialog";
import { Disclosure } from "../../../ui/Disclosure";
import { Hint } from "../../../ui/Layout";
import { Loading } from "../../../ui/Loading";
import { Notice } from "../../../ui/Notice";
import { api, sending, useChange } from "../../api";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { QuestionPreview } from "../QuestionPreview";
import type { Bank } from "../records";
import { Notices } from "./Notices";
import { OpenQuestions, ParametersRead, QUESTIONS, type Reading } from "./Parameters";
import { QuestionnaireRead } from "./QuestionnaireRead";

const MAX_FILE_BYTES = 50 * 2 ** 20;
/** These lose questions or change a mark. */
const NEVER_FOLDED: Schemas["Notice"]["code"][] = [
  "sheet_ignored",
  "partial_as_wrong",
  "logic_not_kept",
  "scale_assumed",
];

interface Props {
  bank: Bank;
  file: File;
  onDone: (outcome: Schemas["ImportOutcome"]) => void;
  onClose: () => void;
}

export function ImportDialog({ bank, file, onDone, onClose }: Props) {
  const { t } = useTranslation("banks");
  const [reading, setReading] = useState<Reading>({});
  const request = { params: { path: { bank_id: bank.id }, query: reading }, ...sending(file) };
  const preview = useQuery({
    queryKey: ["import-preview", useId(), reading],
    queryFn() {
      // A server that refuses an upload halfway looks to a browser like a broken network.
      if (file.size > MAX_FILE_BYTES) throw new ApiError(413, { code: "file_too_large" });
      return unwrap(api.POST("/api/v1/banks/{bank_id}/import-preview", request));
    },
    staleTime: "static",
    gcTime: 0,
  });
  const commit = useChange(
    () => unwrap(api.POST("/api/v1/banks/{bank_id}/imports", request)),
    onDone,
  );
  const { added: count, updated } = preview.data ?? {};
  const code = preview.error instanceof ApiError ? preview.error.code : undefined;
  const asked = Object.entries(QUESTIONS).find(([name]) => name === code)?.[1];
  const answers = { reading, onChange: setReading };
  return (
    <Dialog title={file.name} onClose={commit.isPending ? undefined : onClose}>
      <OpenQuestions asked={asked} {...answers} />
      <QuestionnaireRead read={preview.data?.questionnaire} {...answers} />
      {preview.isPending && <Loading />}
      {preview.data && <Preview preview={preview.data} />}
      {preview.data && <ParametersRead preview={preview.data} {...answers} />}
      <ErrorNotice error={asked ? null : (preview.error ?? commit.error)} namespace="banks" />
      <DialogActions>
        <Button variant="quiet" isDisabled={commit.isPending} onPress={onClose}>
          {t("common:cancel")}
        </Button>
        {!!(count || updated) && (
          <Button variant="primary" isPending={commit.isPending} onPress={() => commit.mutate()}>
            {updated ? t("import.update") : t("import.confirm", { count })}
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}

function Preview({ preview }: { preview: Schemas["ImportPreview"] }) {
  const { t } = useTranslation("banks");
  const { added, updated = 0, already_in_bank, skipped, warnings, sample, pictures } = preview;
  const source = useCallback(async (id: string) => pictures[id] ?? null, [pictures]);
  const skippedTitle = t("import.skipped", { number: skipped.length });
  const weighty = warnings.filter(({ code }) => NEVER_FOLDED.includes(code));
  const lesser = warnings.filter(({ code }) => !NEVER_FOLDED.includes(code));
  const warningsTitle = t("import.warnings", { number: lesser.length });
  return (
    <>
      <Notice
        tone={added + updated > 0 && skipped.length + weighty.length === 0 ? "success" : "caution"}
        role="status"
      >
        {updated ? t("import.toUpdate", { number: updated }) : t("import.ready", { number: added })}{" "}
        {skipped.length > 0 && `${skippedTitle}.`}{" "}
        {already_in_bank > 0 && t("import.already", { number: already_in_bank })}
      </Notice>
      {skipped.length > 0 && (
        <>
          <Notices label={skippedTitle} notices={skipped} />
          <Hint>{t("import.mend")}</Hint>
        </>
      )}
      {weighty.length > 0 && <Notices label={t("import.check")} notices={weighty} />}
      {lesser.length > 0 && (
        <Disclosure title={warningsTitle}>
          <Notices label={warningsTitle} notices={lesser} />
        </Disclosure>
      )}
      {sample.length > 0 && (
        <Disclosure title={t("import.sample")}>
          <PictureSource value={source}>
            {sample.map((question) => (
              <QuestionPreview key={question.id} question={question} />
            ))}
          </PictureSource>
        </Disclosure>
      )}
    </>
  );
}
