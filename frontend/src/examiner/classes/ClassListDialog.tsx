import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useId, useState } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { ApiError, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Checkbox } from "../../ui/Checkbox";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Hint, Row } from "../../ui/Layout";
import { Loading } from "../../ui/Loading";
import { LongTextField } from "../../ui/LongTextField";
import { Notice } from "../../ui/Notice";
import { Switch } from "../../ui/Switch";
import { Table } from "../../ui/Table";
import { api, sending, useChange } from "../api";
import { type Encoding, EncodingField } from "../shell/EncodingField";
import { ErrorNotice } from "../shell/ErrorNotice";

const MAX_FILE_BYTES = 2 * 2 ** 20;
const MAX_COLUMNS = 5;
const LABELS_SHOWN = 5;

interface Props {
  classId: string;
  onClose: () => void;
}

export function ClassListDialog(props: Props) {
  const { t } = useTranslation("classes");
  const [pasted, setPasted] = useState("");
  const [file, setFile] = useState<File>();
  if (file) return <Preview {...props} file={file} onBack={() => setFile(undefined)} />;
  return (
    <Dialog title={t("list.import")} onClose={pasted ? undefined : props.onClose}>
      <p>{t("list.how")}</p>
      <Row>
        <FileTrigger onSelect={(files) => setFile(files?.[0])}>
          <Button>
            <Upload />
            {t("list.choose")}
          </Button>
        </FileTrigger>
      </Row>
      <LongTextField
        label={t("list.paste")}
        rows={6}
        maxLength={100_000}
        value={pasted}
        onChange={setPasted}
      />
      <DialogActions>
        <Button variant="quiet" onPress={props.onClose}>
          {t("common:cancel")}
        </Button>
        <Button
          variant="primary"
          isDisabled={!pasted.trim()}
          onPress={() => setFile(new File([pasted], ""))}
        >
          {t("list.check")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

function Preview({ classId, file, onBack, onClose }: Props & { file: File; onBack: () => void }) {
  const { t } = useTranslation("classes");
  const [query, setQuery] = useState<{
    columns?: number[];
    has_header?: boolean;
    encoding?: Encoding;
  }>({});
  const request = { params: { path: { class_id: classId }, query }, ...sending(file) };
  const { data, error, isPending, isPlaceholderData } = useQuery({
    queryKey: ["class-list", useId(), query],
    queryFn: async () =>
      file.size > MAX_FILE_BYTES
        ? Promise.reject(new ApiError(413, { code: "file_too_large" }))
        : unwrap(api.POST("/api/v1/classes/{class_id}/class-list-preview", request)),
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 0,
  });
  const add = useChange(
    () => unwrap(api.POST("/api/v1/classes/{class_id}/class-list", request)),
    onClose,
  );
  const chosen = query.columns ?? data?.columns ?? [];

  function toggle(column: number, isOn: boolean) {
    const columns = isOn ? [...chosen, column] : chosen.filter((it) => it !== column);
    if (columns.length > 0 && columns.length <= MAX_COLUMNS) setQuery({ ...query, columns });
  }

  return (
    <Dialog title={file.name || t("list.import")} onClose={add.isPending ? undefined : onBack}>
      {isPending && <Loading />}
      {data && data.headings.length > 1 && (
        <div role="group" aria-label={t("list.columns")}>
          <Hint>{t("list.columns")}</Hint>
          {data.headings.map((heading, at) => (
            <Checkbox
              key={at}
              label={heading}
              checked={chosen.includes(at + 1)}
              onChange={(isOn) => toggle(at + 1, isOn)}
            />
          ))}
        </div>
      )}
      {data && (
        <Switch
          label={t("list.header")}
          isSelected={query.has_header ?? data.has_header}
          onChange={(has_header) => setQuery({ ...query, has_header })}
        />
      )}
      {data?.problem ? (
        <Notice tone="danger" role="alert">
          {t(`errors.${data.problem.code}`, { row: data.problem.row })}
        </Notice>
      ) : (
        data && (
          <Notice tone={data.new.length ? "success" : "note"} role="status">
            {t("list.ready", { number: data.new.length })}{" "}
            {data.present.length > 0 && t("list.present", { number: data.present.length })}
          </Notice>
        )
      )}
      {data && data.new.length > 0 && (
        <Table
          caption={t("list.sample")}
          columns={[{ title: t("pupils.label") }]}
          rows={data.new.slice(0, LABELS_SHOWN).map((label) => [label])}
        />
      )}
      {/\.(csv|tsv|txt)$/i.test(file.name) && (
        <EncodingField
          value={query.encoding}
          onChange={(encoding) => setQuery({ ...query, encoding })}
        />
      )}
      <ErrorNotice error={error ?? add.error} namespace="classes" />
      <DialogActions>
        <Button variant="quiet" isDisabled={add.isPending} onPress={onBack}>
          {t("list.back")}
        </Button>
        <Button
          variant="primary"
          isDisabled={!data?.new.length || isPlaceholderData}
          isPending={add.isPending}
          onPress={() => add.mutate()}
        >
          {t("list.confirm")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
