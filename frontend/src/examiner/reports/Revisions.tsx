import { useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { Suspense, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { SelectField, TextField } from "../../ui/Field";
import { Card, Hint, Row } from "../../ui/Layout";
import { List, ListRow } from "../../ui/List";
import { Badge } from "../../ui/Notice";
import { useFields } from "../../ui/useFields";
import { useIsReader } from "../access/readers";
import { api, useChange } from "../api";
import { type Version, versionsQuery } from "../calibration/records";
import { useVersionText } from "../calibration/texts";
import { useDates } from "../shell/dates";
import { FormDialog } from "../shell/FormDialog";

type Revision = Schemas["Revision"];

interface Props {
  session: Schemas["Session"];
  /** The one whose report is on screen. */
  shown: number;
  onShow: (revision: number | undefined) => void;
}

/** Shown only where there is a choice: of results to read, or of versions to rescore under. */
export function Revisions({ session, shown, onShow }: Props) {
  const { t } = useTranslation("revisions");
  const { dayAndTime } = useDates();
  const [isRescoring, setRescoring] = useState(false);
  const params = { path: { session_id: session.id } };
  const revisions = useSuspenseQuery({
    queryKey: ["revisions", session.id],
    queryFn: () => unwrap(api.GET("/api/v1/sessions/{session_id}/revisions", { params })),
    // Each reading is audited.
    refetchOnWindowFocus: false,
  }).data;
  const latest = revisions.at(-1);
  const subject = { instrument: session.instrument, form: session.title ? null : session.form };
  const versions = useQuery({ ...versionsQuery(subject), enabled: Boolean(latest?.version) }).data;
  const isReader = useIsReader();
  const others = (isReader ? [] : (versions ?? [])).filter(
    ({ number }) => number !== latest?.version,
  );
  if (revisions.length < 2 && others.length === 0) return null;

  const row = (revision: Revision) => (
    <ListRow
      key={revision.number}
      title={t("number", { number: revision.number })}
      badge={revision === latest && <Badge tone="success">{t("counts")}</Badge>}
      detail={
        <>
          <div>{t(`reasons.${revision.reason}`, revision)}</div>
          {revision.made_at && dayAndTime(revision.made_at)}
        </>
      }
      actions={
        revision.number === shown ? (
          <Hint>{t("shown")}</Hint>
        ) : (
          <Button
            aria-label={`${t("show")}: ${t("number", { number: revision.number })}`}
            onPress={() => onShow(revision === latest ? undefined : revision.number)}
          >
            {t("show")}
          </Button>
        )
      }
    />
  );

  return (
    <Card title={t("title")}>
      <Hint>{t("about")}</Hint>
      {revisions.length > 1 && <List label={t("title")}>{revisions.map(row)}</List>}
      {others.length > 0 && (
        <Row>
          <Button onPress={() => setRescoring(true)}>
            <RefreshCw />
            {t("rescore")}
          </Button>
        </Row>
      )}
      <Suspense>
        {isRescoring && (
          <RescoreDialog
            sessionId={session.id}
            versions={others}
            onDone={() => onShow(undefined)}
            onClose={() => setRescoring(false)}
          />
        )}
      </Suspense>
    </Card>
  );
}

function RescoreDialog(props: {
  sessionId: string;
  versions: Version[];
  onDone: () => void;
  onClose: () => void;
}) {
  const { sessionId, versions, onDone, onClose } = props;
  const { t } = useTranslation("revisions");
  const describe = useVersionText();
  const [typed, bind] = useFields({ version: String(versions[0]?.number), note: "" });
  const params = { path: { session_id: sessionId } };
  const body = { version: Number(typed.version), note: typed.note };
  const rescore = useChange(
    () => unwrap(api.POST("/api/v1/sessions/{session_id}/revisions", { params, body })),
    () => {
      onClose();
      onDone();
    },
  );
  return (
    <FormDialog
      title={t("rescore")}
      change={rescore}
      namespace="revisions"
      submitLabel={t("submit")}
      onSubmit={() => rescore.mutate()}
      onClose={onClose}
    >
      <SelectField
        {...bind("version")}
        label={t("version")}
        options={versions.map((version) => ({
          value: String(version.number),
          label: `${version.number}: ${describe(version)}`,
        }))}
      />
      <NoteField {...bind("note")} />
    </FormDialog>
  );
}

export function NoteField(props: { value: string; onChange: (value: string) => void }) {
  const { t } = useTranslation("revisions");
  return <TextField {...props} label={t("note")} hint={t("noteHint")} maxLength={300} isRequired />;
}
