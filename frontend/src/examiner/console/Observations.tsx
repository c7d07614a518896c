import { useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Card, Hint } from "../../ui/Layout";
import { List, ListRow } from "../../ui/List";
import { LongTextField } from "../../ui/LongTextField";
import { NoteTaker } from "../../ui/NoteTaker";
import { NotForReaders, useIsReader } from "../access/readers";
import { api, useChange } from "../api";
import { useInstrumentTexts } from "../sessions/instruments";
import type { Session } from "../sessions/records";
import { Confirm } from "../shell/Confirm";
import { ErrorNotice } from "../shell/ErrorNotice";
import { FormDialog } from "../shell/FormDialog";
import { FOLLOW_INTERVAL_MS } from "../shell/queries";
import { UnsavedGuard } from "../shell/UnsavedGuard";

type Observation = Schemas["Observation"];

const LIST = "/api/v1/sessions/{session_id}/observations";
const ONE = "/api/v1/sessions/{session_id}/observations/{observation_id}";

export function AddNote({ sessionId, itemId }: { sessionId: string; itemId: string | null }) {
  const { t } = useTranslation("console");
  const [isUnsaved, setUnsaved] = useState(false);
  const [notedIn, setNotedIn] = useState(sessionId);
  // A typed note belongs to the test that it was begun in, though the next may be running by now.
  const typedIn = useRef(sessionId);
  if (!isUnsaved) typedIn.current = sessionId;
  const add = useChange((body: Schemas["NewObservation"]) => {
    const session_id = body.text ? typedIn.current : sessionId;
    setNotedIn(sessionId);
    return unwrap(api.POST(LIST, { params: { path: { session_id } }, body }));
  });
  const { behaviour } = add.variables ?? {};
  return (
    <>
      <NoteTaker
        itemId={itemId}
        onUnsaved={setUnsaved}
        onNote={(note) =>
          add.mutateAsync(note).then(
            () => true,
            () => false,
          )
        }
      />
      <div role="status">
        {add.isSuccess && notedIn === sessionId && (
          <Hint>
            {behaviour
              ? t("notedAs", { what: t(`common:notes.behaviours.${behaviour}`) })
              : t("noted")}
          </Hint>
        )}
      </div>
      <ErrorNotice error={add.error} namespace="console" />
      <UnsavedGuard when={isUnsaved} />
    </>
  );
}

export function Observations({ session }: { session: Session }) {
  const { t } = useTranslation("console");
  const session_id = session.id;
  const test = useInstrumentTexts([session.instrument])(session.instrument);
  const name = session.title ?? test.name;
  const [editing, setEditing] = useState<Observation>();
  const { data, error } = useQuery({
    queryKey: ["observations", session_id, session.status],
    queryFn: () => unwrap(api.GET(LIST, { params: { path: { session_id } } })),
    // They may also be made behind the padlock.
    refetchInterval: session.status === "running" && FOLLOW_INTERVAL_MS,
  });
  if (!data?.length) return <ErrorNotice error={error} />;
  return (
    <>
      <List label={t("notesOn", { name })}>
        {data.map((note) => {
          const { id, behaviour, text, phase, item_number: number, author } = note;
          const words = [behaviour && t(`common:notes.behaviours.${behaviour}`), text]
            .filter(Boolean)
            .join(": ");
          const params = { path: { session_id, observation_id: id } };
          return (
            <ListRow
              key={id}
              title={words}
              detail={[name, phase && t(`at.${phase}`, { number }), author ?? t("onDevice")]
                .filter(Boolean)
                .join(" · ")}
              actions={
                <>
                  <NotForReaders>
                    <Button
                      variant="quiet"
                      aria-label={`${t("common:edit")}: ${words}`}
                      onPress={() => setEditing(note)}
                    >
                      {t("common:edit")}
                    </Button>
                  </NotForReaders>
                  <Confirm
                    label={t("common:delete")}
                    subject={words.slice(0, 40)}
                    variant="quiet"
                    namespace="console"
                    action={() => unwrap(api.DELETE(ONE, { params }))}
                  >
                    {t("deleteWarning")}
                  </Confirm>
                </>
              }
            />
          );
        })}
      </List>
      {editing && (
        <EditDialog sessionId={session_id} note={editing} onClose={() => setEditing(undefined)} />
      )}
    </>
  );
}

function EditDialog({
  sessionId,
  note,
  onClose,
}: {
  sessionId: string;
  note: Observation;
  onClose: () => void;
}) {
  const { t } = useTranslation("console");
  const [text, setText] = useState(note.text ?? "");
  const params = { path: { session_id: sessionId, observation_id: note.id } };
  const save = useChange(() => unwrap(api.PATCH(ONE, { params, body: { text } })), onClose);
  return (
    <FormDialog
      title={t("common:edit")}
      change={save}
      namespace="console"
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <LongTextField
        label={t("common:notes.label")}
        hint={t("common:notes.noNames")}
        value={text}
        onChange={setText}
        maxLength={1000}
        rows={4}
      />
    </FormDialog>
  );
}

export function NotesCard({ session, canAdd }: { session: Session; canAdd: boolean }) {
  const { t } = useTranslation("console");
  if (useIsReader()) return <Observations session={session} />;
  return (
    <Card title={t("notes")}>
      <Observations session={session} />
      {canAdd ? <AddNote sessionId={session.id} itemId={null} /> : <Hint>{t("addAbove")}</Hint>}
    </Card>
  );
}
