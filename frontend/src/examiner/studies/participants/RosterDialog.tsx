import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { useTranslation } from "react-i18next";

import { ApiError, type Schemas, unwrap } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { Dialog, DialogActions } from "../../../ui/Dialog";
import { Facts } from "../../../ui/Layout";
import { Loading } from "../../../ui/Loading";
import { Notice } from "../../../ui/Notice";
import { Table } from "../../../ui/Table";
import { api, sending, useChange } from "../../api";
import { type Encoding, EncodingField } from "../../shell/EncodingField";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { ofStudy, type Study } from "../records";

const MAX_FILE_BYTES = 5 * 2 ** 20;
const FIELDS = [
  "code",
  "age_years",
  "group",
  "gender",
  "years_of_schooling",
  "nationality",
] as const;

export function RosterDialog(props: { study: Study; file: File; onClose: () => void }) {
  const { t } = useTranslation("studies");
  const { study, file, onClose } = props;
  const [encoding, setEncoding] = useState<Encoding>();
  const request = {
    params: { ...ofStudy(study.id).params, query: { encoding } },
    ...sending(file),
  };
  const { data, error, isPending } = useQuery({
    queryKey: ["roster-preview", useId(), encoding],
    queryFn: async () =>
      file.size > MAX_FILE_BYTES
        ? Promise.reject(new ApiError(413, { code: "file_too_large" }))
        : unwrap(api.POST("/api/v1/studies/{study_id}/roster-preview", request)),
    staleTime: "static",
    gcTime: 0,
  });
  const enrol = useChange(
    () => unwrap(api.POST("/api/v1/studies/{study_id}/roster", request)),
    onClose,
  );
  const count = data?.problem_count === 0 ? data.added : 0;
  return (
    <Dialog title={file.name} onClose={enrol.isPending ? undefined : onClose}>
      {isPending && <Loading />}
      {data && (data.problem_count ? <Problems preview={data} /> : <People preview={data} />)}
      {data && data.ignored_columns.length > 0 && (
        <Notice>{t("roster.ignored", { columns: data.ignored_columns.join(", ") })}</Notice>
      )}
      {!/\.xlsx$/i.test(file.name) && <EncodingField value={encoding} onChange={setEncoding} />}
      {count > 0 && !study.frozen_at && <Notice tone="caution">{t("roster.freezes")}</Notice>}
      <ErrorNotice error={error ?? enrol.error} namespace="studies" />
      <DialogActions>
        <Button variant="quiet" isDisabled={enrol.isPending} onPress={onClose}>
          {t("common:cancel")}
        </Button>
        {count > 0 && (
          <Button variant="primary" isPending={enrol.isPending} onPress={() => enrol.mutate()}>
            {t("roster.confirm", { number: count })}
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}

function Problems({ preview }: { preview: Schemas["RosterPreview"] }) {
  const { t } = useTranslation("studies");
  return (
    <>
      <Notice tone="danger" role="alert">
        {t("roster.faulty", { number: preview.problem_count })}
      </Notice>
      <Table
        caption={t("roster.problems")}
        columns={[{ title: t("roster.place") }, { title: t("roster.problem") }]}
        rows={preview.problems.map(({ row, column, code }) => [
          column ? `${row}, ${t(`fields.${column}`)}` : row,
          t(`errors.${code}`),
        ])}
      />
    </>
  );
}

function People({ preview }: { preview: Schemas["RosterPreview"] }) {
  const { t } = useTranslation(["studies", "test-takers"]);
  const { added, already_enrolled, groups, sample } = preview;
  const shown = FIELDS.filter((name) => sample.some((person) => person[name] != null));
  return (
    <>
      <Notice tone={added ? "success" : "note"} role="status">
        {t("roster.ready", { number: added })}{" "}
        {already_enrolled > 0 && t("roster.already", { number: already_enrolled })}
      </Notice>
      <Facts facts={Object.entries(groups).map(([label, value]) => ({ label, value }))} />
      {added > 0 && (
        <Table
          caption={t("roster.sample")}
          columns={shown.map((name) => ({ title: t(`fields.${name}`) }))}
          rows={sample.map((person) =>
            shown.map((name) =>
              name === "gender" && person.gender
                ? t(`test-takers:genders.${person.gender}`)
                : person[name],
            ),
          )}
        />
      )}
    </>
  );
}
