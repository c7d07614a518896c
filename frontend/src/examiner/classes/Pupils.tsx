import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Printer, Upload } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button, buttonClass } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { TextField, WholeNumberField } from "../../ui/Field";
import { Card, Hint, Row } from "../../ui/Layout";
import { List, ListRow } from "../../ui/List";
import { ReadableCode } from "../../ui/ReadableCode";
import { SearchField } from "../../ui/SearchField";
import { Switch } from "../../ui/Switch";
import { useFields } from "../../ui/useFields";
import { NotForReaders } from "../access/readers";
import { api, useChange } from "../api";
import { Confirm } from "../shell/Confirm";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { FormDialog } from "../shell/FormDialog";
import { LinkToShare } from "../shell/links";
import { Paged } from "../shell/Paged";
import { ClassListDialog } from "./ClassListDialog";
import { nameOf, ofClass, type Pupil, type SchoolClass } from "./records";

const MAX_NICKNAME = 40;
const MAX_LABEL = 80;

export function Pupils({ schoolClass: { id, pupil_count } }: { schoolClass: SchoolClass }) {
  const { t } = useTranslation("classes");
  const [search, setSearch] = useState("");
  const [isImporting, setImporting] = useState(false);
  const { data = [], error } = useQuery({
    queryKey: ["classes", id, "pupils", pupil_count],
    queryFn: () => unwrap(api.GET("/api/v1/classes/{class_id}/pupils", ofClass(id))),
    placeholderData: keepPreviousData,
  });
  const wanted = search.trim().toLowerCase();
  const found = data.filter((pupil) => nameOf(pupil).toLowerCase().includes(wanted));
  return (
    <Card title={t("pupils.title")}>
      <ErrorNotice error={error} />
      {pupil_count === 0 && <Hint>{t("pupils.none")}</Hint>}
      <NotForReaders>
        <Row>
          <Button onPress={() => setImporting(true)}>
            <Upload />
            {t("list.import")}
          </Button>
          {pupil_count > 0 && (
            <Link to={`/classes/${id}/cards`} className={buttonClass()}>
              <Printer />
              {t("cards.title")}
            </Link>
          )}
        </Row>
      </NotForReaders>
      {isImporting && <ClassListDialog classId={id} onClose={() => setImporting(false)} />}
      {data.length > 0 && (
        <SearchField label={t("shell:search")} value={search} onChange={setSearch} />
      )}
      {data.length > 0 && found.length === 0 && <Hint>{t("shell:noMatch")}</Hint>}
      {found.length > 0 && (
        <Paged entries={found}>
          {(page) => (
            <List label={t("pupils.title")}>
              {page.map((pupil) => (
                <PupilRow key={pupil.id} classId={id} pupil={pupil} />
              ))}
            </List>
          )}
        </Paged>
      )}
    </Card>
  );
}

function PupilRow({ classId, pupil }: { classId: string; pupil: Pupil }) {
  const { t } = useTranslation("classes");
  const { dayAndTime } = useDates();
  const [isEditing, setEditing] = useState(false);
  const [wayBack, setWayBack] = useState<Schemas["ReturnCode"]>();
  const params = { path: { class_id: classId, pupil_id: pupil.id } };
  const name = nameOf(pupil);
  return (
    <ListRow
      title={<Link to={`/test-takers/${pupil.id}`}>{name}</Link>}
      detail={[
        dayAndTime(pupil.joined_at),
        pupil.extra_time_percent && t("pupils.hasExtraTime", { number: pupil.extra_time_percent }),
        pupil.read_aloud && t("allow.readAloud"),
      ]
        .filter(Boolean)
        .join(" · ")}
      actions={
        <>
          <Confirm
            label={t("pupils.newCode")}
            subject={name}
            variant="quiet"
            namespace="classes"
            action={() =>
              unwrap(
                api.POST("/api/v1/classes/{class_id}/pupils/{pupil_id}/return-code", { params }),
              )
            }
            onDone={setWayBack}
          >
            {t("pupils.newCodeText")}
          </Confirm>
          <Confirm
            label={t("pupils.remove")}
            subject={name}
            variant="quiet"
            namespace="classes"
            action={() =>
              unwrap(api.DELETE("/api/v1/classes/{class_id}/pupils/{pupil_id}", { params }))
            }
          >
            {t("pupils.removeText")}
          </Confirm>
          <NotForReaders>
            <Button aria-label={`${t("common:edit")}: ${name}`} onPress={() => setEditing(true)}>
              {t("common:edit")}
            </Button>
          </NotForReaders>
          {isEditing && (
            <PupilDialog classId={classId} pupil={pupil} onClose={() => setEditing(false)} />
          )}
          {wayBack && (
            <Dialog title={name} onClose={() => setWayBack(undefined)}>
              <p>{t("pupils.handOver")}</p>
              <ReadableCode code={wayBack.return_code} />
              <LinkToShare link={wayBack.return_link} />
              <DialogActions>
                <Button onPress={() => setWayBack(undefined)}>{t("common:close")}</Button>
              </DialogActions>
            </Dialog>
          )}
        </>
      }
    />
  );
}

function PupilDialog(props: { classId: string; pupil: Pupil; onClose: () => void }) {
  const { t } = useTranslation("classes");
  const { classId, pupil, onClose } = props;
  const [fields, bind, form] = useFields({
    nickname: pupil.nickname,
    label: pupil.label,
    extraTime: String(pupil.extra_time_percent || ""),
    read_aloud: pupil.read_aloud ?? false,
  });
  const body = form.changes(({ extraTime, ...rest }) => ({
    ...rest,
    extra_time_percent: Number(extraTime),
  }));
  const params = { path: { class_id: classId, pupil_id: pupil.id } };
  const save = useChange(
    () => unwrap(api.PATCH("/api/v1/classes/{class_id}/pupils/{pupil_id}", { params, body })),
    onClose,
  );
  return (
    <FormDialog
      title={nameOf(pupil)}
      change={save}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <TextField {...bind("nickname")} label={t("pupils.nickname")} maxLength={MAX_NICKNAME} />
      <TextField
        {...bind("label")}
        label={t("pupils.label")}
        hint={t("pupils.labelHint")}
        maxLength={MAX_LABEL}
      />
      <WholeNumberField
        {...bind("extraTime")}
        min={0}
        max={300}
        label={t("pupils.extraTime")}
        hint={t("pupils.everyQuiz")}
      />
      <Switch
        label={t("allow.readAloud")}
        hint={t("allow.readAloudHint")}
        isSelected={fields.read_aloud}
        onChange={bind("read_aloud").onChange}
      />
    </FormDialog>
  );
}
