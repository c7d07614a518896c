import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ComponentProps, useCallback, useId, useState } from "react";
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
import { EncodingField } from "../../shell/EncodingField";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { QuestionPreview } from "../QuestionPreview";
import { type Bank, MAX_NAME } from "../records";
import { Mended, Passages } from "./Mended";
import { Notices } from "./Notices";
import { OpenQuestions, ParametersRead, QUESTIONS, type Reading } from "./Parameters";
import { QuestionnaireRead } from "./QuestionnaireRead";

const MAX_FILE_BYTES = 50 * 2 ** 20;
/** These lose questions or change a mark. */
const NEVER_FOLDED: Schemas["Notice"]["code"][] = [
  "sheet_ignored",
  "two_keys",
  "dollars_as_typed",
  "partial_as_wrong",
  "logic_not_kept",
  "scale_assumed",
];

interface Props {
  /** Without one, the file becomes a new bank when it is confirmed. */
  bank?: Bank;
  file: File;
  onDone: (outcome: Schemas["ImportOutcome"] & { bank?: Bank }) => void;
  onClose: () => void;
}

export function ImportDialog({ bank, file, onDone, onClose }: Props) {
  const { t } = useTranslation("banks");
  const [reading, setReading] = useState<Reading>({});
  const into = bank && { params: { path: { bank_id: bank.id }, query: reading }, ...sending(file) };
  const title =
    file.name
      .replace(/\.\w+$/, "")
      .trim()
      .slice(0, MAX_NAME) || t("new.title");
  const alone = <Query,>(query: Query) => ({ params: { query }, ...sending(file) });
  const preview = useQuery({
    queryKey: ["import-preview", useId(), reading],
    queryFn() {
      // A server that refuses an upload halfway looks to a browser like a broken network.
      if (file.size > MAX_FILE_BYTES) throw new ApiError(413, { code: "file_too_large" });
      return unwrap(
        into
          ? api.POST("/api/v1/banks/{bank_id}/import-preview", into)
          : api.POST("/api/v1/bank-import-preview", alone(reading)),
      );
    },
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 0,
  });
  const commit = useChange(
    () =>
      into
        ? unwrap(api.POST("/api/v1/banks/{bank_id}/imports", into))
        : unwrap(api.POST("/api/v1/bank-imports", alone({ ...reading, title }))),
    onDone,
  );
  const { added = 0, changed = 0, updated, encoding } = preview.data ?? {};
  const count = added + changed;
  const code = preview.error instanceof ApiError ? preview.error.code : undefined;
  const asked = Object.entries(QUESTIONS).find(([name]) => name === code)?.[1];
  const answers = { reading, onChange: setReading };
  return (
    <Dialog title={file.name} onClose={commit.isPending ? undefined : onClose}>
      <OpenQuestions asked={asked} {...answers} />
      <QuestionnaireRead read={preview.data?.questionnaire} {...answers} />
      {preview.isPending && <Loading />}
      {preview.data && <Preview preview={preview.data} {...answers} />}
      {(reading.encoding || isGuessed(encoding) || code === "not_text") && (
        <EncodingField
          value={reading.encoding}
          onChange={(encoding) => setReading({ ...reading, encoding })}
        />
      )}
      {preview.data && <ParametersRead preview={preview.data} {...answers} />}
      <ErrorNotice error={asked ? null : (preview.error ?? commit.error)} namespace="banks" />
      <DialogActions>
        <Button variant="quiet" isDisabled={commit.isPending} onPress={onClose}>
          {t("common:cancel")}
        </Button>
        {!!(count || updated) && (
          <Button
            variant="primary"
            isDisabled={preview.isPlaceholderData}
            isPending={commit.isPending}
            onPress={() => commit.mutate()}
          >
            {updated ? t("import.update") : t("import.confirm", { count })}
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}

const isGuessed = (encoding: string | null | undefined) => !/^(utf|ascii)/i.test(encoding ?? "utf");

function Preview(props: ComponentProps<typeof Mended>) {
  const { preview } = props;
  const { t } = useTranslation("banks");
  const {
    added,
    changed = 0,
    updated = 0,
    already_in_bank,
    skipped,
    warnings,
    sample,
    pictures,
  } = preview;
  const source = useCallback(async (id: string) => pictures[id] ?? null, [pictures]);
  // A wrong guess at the encoding shows in the letters beyond ASCII.
  const accented =
    isGuessed(preview.encoding) && sample.find((it) => /[^ -~]/.test(JSON.stringify(it)));
  const skippedTitle = t("import.skipped", { number: skipped.length });
  const weighty = warnings.filter(({ code }) => NEVER_FOLDED.includes(code));
  const lesser = warnings.filter(({ code }) => !NEVER_FOLDED.includes(code));
  const warningsTitle = t("import.warnings", { number: lesser.length });
  return (
    <>
      <Notice
        tone={
          added + changed + updated > 0 && skipped.length + weighty.length === 0
            ? "success"
            : "caution"
        }
        role="status"
      >
        {updated ? t("import.toUpdate", { number: updated }) : t("import.ready", { number: added })}{" "}
        {changed > 0 && t("import.toChange", { number: changed })}{" "}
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
      <Passages {...props} />
      <PictureSource value={source}>
        <Mended {...props} />
        {accented && <QuestionPreview question={accented} />}
        {sample.length > 0 && (
          <Disclosure title={t("import.sample")}>
            {sample.map((question) => (
              <QuestionPreview key={question.id} question={question} />
            ))}
          </Disclosure>
        )}
      </PictureSource>
    </>
  );
}
