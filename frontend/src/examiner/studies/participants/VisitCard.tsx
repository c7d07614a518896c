import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { Dialog, DialogActions } from "../../../ui/Dialog";
import { TextField } from "../../../ui/Field";
import { Card, Columns, Hint, Row } from "../../../ui/Layout";
import { useFields } from "../../../ui/useFields";
import { api, useChange } from "../../api";
import { Confirm } from "../../shell/Confirm";
import { FormDialog } from "../../shell/FormDialog";
import { LinkToShare } from "../../shell/links";
import { useTaskName } from "../protocol/useTaskName";
import type { Study, Visit } from "../records";
import styles from "../studies.module.css";
import { VisitState } from "./VisitState";

const ADDRESS = "/api/v1/studies/{study_id}/participants/{participant_id}/visits/{visit}";

interface Props {
  study: Study;
  person: Schemas["ParticipantRecord"];
  visit: Visit;
}

const paramsOf = ({ study, person, visit }: Props) => ({
  path: { study_id: study.id, participant_id: person.id, visit: visit.visit },
});

export function VisitCard(props: Props) {
  const { t } = useTranslation(["studies", "sessions"]);
  const { study, person, visit } = props;
  const taskName = useTaskName(study.protocol);
  const [open, setOpen] = useState<"link" | "window">();
  const close = () => setOpen(undefined);
  const battery = study.schedules[person.schedule - 1]?.[visit.visit - 1] ?? [];
  const begun = person.sessions.filter((session) => session.visit === visit.visit);
  const link = person.links[visit.visit - 1]?.link;
  const title = t("visit", { number: visit.visit });
  return (
    <Card title={title}>
      <VisitState study={study} visit={visit} />
      <ol className={styles.order}>
        {battery.map((task, place) => {
          const session = begun[place];
          return (
            <li key={place}>
              {session ? (
                <Link to={`/sessions/${session.session_id}/report`} className={styles.code}>
                  {taskName(task)} ({t(`sessions:status.${session.status}`)})
                </Link>
              ) : (
                taskName(task)
              )}
            </li>
          );
        })}
      </ol>
      {link && !study.archived && (
        <Row>
          <Button onPress={() => setOpen("link")}>{t("person.link")}</Button>
          <Confirm
            label={t("person.reissue")}
            namespace="studies"
            action={() => unwrap(api.POST(`${ADDRESS}/link`, { params: paramsOf(props) }))}
            onDone={() => setOpen("link")}
          >
            {t("person.reissueText")}
          </Confirm>
          <Button onPress={() => setOpen("window")}>{t("person.move")}</Button>
        </Row>
      )}
      {open === "link" && link && (
        <Dialog title={`${person.code} · ${title}`} onClose={close}>
          <LinkToShare link={link} />
          <DialogActions>
            <Button onPress={close}>{t("common:close")}</Button>
          </DialogActions>
        </Dialog>
      )}
      {open === "window" && <WindowDialog {...props} onClose={close} />}
    </Card>
  );
}

/** As a `datetime-local` field holds it: this device's time, to the minute. */
function localTime(moment: string | null): string {
  if (!moment) return "";
  const time = new Date(moment);
  return new Date(+time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function WindowDialog(props: Props & { onClose: () => void }) {
  const { t } = useTranslation("studies");
  const [{ opens }, bind, form] = useFields({
    opens: localTime(props.visit.opens_at),
    closes: localTime(props.visit.closes_at),
  });
  const isTimed = props.visit.opens_at !== null;
  const move = useChange(() => {
    // An end that was not touched keeps its seconds, and goes on following visit 1.
    const body = form.changes(({ opens, closes }) => ({
      opens_at: opens ? new Date(opens).toISOString() : null,
      closes_at: new Date(closes).toISOString(),
    }));
    return unwrap(api.PUT(`${ADDRESS}/window`, { params: paramsOf(props), body }));
  }, props.onClose);
  return (
    <FormDialog
      title={t("person.move")}
      change={move}
      namespace="studies"
      onSubmit={() => move.mutate()}
      onClose={props.onClose}
    >
      <Hint>{t("person.moveHint")}</Hint>
      <Columns>
        <TextField
          {...bind("opens")}
          type="datetime-local"
          label={t("person.opens")}
          hint={isTimed ? undefined : t("person.opensHint")}
          isRequired={isTimed}
        />
        <TextField
          {...bind("closes")}
          type="datetime-local"
          label={t("person.closes")}
          validate={(value) => (value && value <= opens ? t("person.tooEarly") : null)}
          isRequired
        />
      </Columns>
    </FormDialog>
  );
}
