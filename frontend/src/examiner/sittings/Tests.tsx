import { useSuspenseQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { Suspense, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { SelectField } from "../../ui/Field";
import { Row } from "../../ui/Layout";
import { List } from "../../ui/List";
import { WaitingTests } from "../../ui/WaitingTests";
import { useIsReader } from "../access/readers";
import { api, useChange } from "../api";
import { TaskOptions } from "../batteries/BatteryEditor";
import { InstrumentIcon, instrumentsQuery, useInstrumentTexts } from "../sessions/instruments";
import { useWithRespondent } from "../sessions/Respondent";
import { SessionRow } from "../sessions/SessionList";
import { ErrorNotice } from "../shell/ErrorNotice";
import { FormDialog } from "../shell/FormDialog";
import { ofSitting, type Sitting } from "./records";

export function Tests({ sitting: { id, given, waiting, state } }: { sitting: Sitting }) {
  const { t } = useTranslation("sittings");
  const textsOf = useInstrumentTexts(waiting.map(({ instrument }) => instrument));
  const [isAdding, setAdding] = useState(false);
  const change = useChange(({ key, body }: { key: number; body: Schemas["TestChange"] }) => {
    const params = { path: { sitting_id: id, test_key: key } };
    return unwrap(api.PATCH("/api/v1/sittings/{sitting_id}/tests/{test_key}", { params, body }));
  });
  const withRespondent = useWithRespondent();
  const isReader = useIsReader();
  const tests = waiting.map((test) => ({
    ...test,
    name: withRespondent(textsOf(test.instrument).name, test.options?.respondent),
    picture: <InstrumentIcon instrument={test.instrument} />,
  }));
  return (
    <>
      <h2>{t("tests")}</h2>
      {given.length > 0 && (
        <List label={t("given")}>
          {given.map((session) => (
            <SessionRow key={session.id} session={session} namesTaker={false} />
          ))}
        </List>
      )}
      {state !== "closed" && isReader && <WaitingTests tests={tests} />}
      {state !== "closed" && !isReader && (
        <>
          <WaitingTests tests={tests} onChange={(key, body) => change.mutate({ key, body })} />
          <ErrorNotice error={change.error} namespace="sittings" />
          <Row>
            <Button onPress={() => setAdding(true)}>
              <Plus />
              {t("addTest")}
            </Button>
          </Row>
        </>
      )}
      <Suspense>{isAdding && <AddDialog id={id} onClose={() => setAdding(false)} />}</Suspense>
    </>
  );
}

function AddDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const { t } = useTranslation(["sittings", "sessions"]);
  const offered = useSuspenseQuery(instrumentsQuery).data;
  const textsOf = useInstrumentTexts(offered.map(({ name }) => name));
  const [body, setBody] = useState<Schemas["BatteryTask"]>({ instrument: offered[0]?.name ?? "" });
  const instrument = offered.find(({ name }) => name === body.instrument);
  const add = useChange(
    () => unwrap(api.POST("/api/v1/sittings/{sitting_id}/tests", { ...ofSitting(id), body })),
    onClose,
  );
  return (
    <FormDialog
      title={t("addTest")}
      change={add}
      namespace="sittings"
      onSubmit={() => add.mutate()}
      onClose={onClose}
    >
      <SelectField
        label={t("sessions:start.instrument")}
        options={offered.map(({ name }) => ({ value: name, label: textsOf(name).name }))}
        value={body.instrument}
        onChange={(name) => setBody({ instrument: name })}
      />
      {instrument && <TaskOptions task={body} instrument={instrument} onChange={setBody} />}
    </FormDialog>
  );
}
