import { useSuspenseQuery } from "@tanstack/react-query";
import { Layers } from "lucide-react";
import { Suspense, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { TextField } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Card, Row } from "../../ui/Layout";
import { List, ListRow } from "../../ui/List";
import { SearchField } from "../../ui/SearchField";
import { useFields } from "../../ui/useFields";
import { NotForReaders } from "../access/readers";
import { api, useChange } from "../api";
import { useInstrumentTexts } from "../sessions/instruments";
import { AddButton } from "../shell/AddButton";
import { Confirm } from "../shell/Confirm";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Page } from "../shell/Page";
import { UnsavedGuard } from "../shell/UnsavedGuard";
import { BatteryEditor } from "./BatteryEditor";
import { batteriesQuery } from "./records";
import { RestField } from "./RestField";

type Battery = Schemas["SavedBattery"];

const ofBattery = (battery_id: string) => ({ params: { path: { battery_id } } });

export default function ListScreen() {
  const { t } = useTranslation("batteries");
  const batteries = useSuspenseQuery(batteriesQuery).data;
  const textsOf = useInstrumentTexts(
    batteries.flatMap(({ tests }) => tests.map((it) => it.instrument)),
  );
  const [editing, setEditing] = useState<string>();
  const [search, setSearch] = useState("");
  const shown = batteries.filter(({ name }) =>
    name.toLowerCase().includes(search.trim().toLowerCase()),
  );

  if (editing !== undefined) {
    return (
      <Page title={t("title")}>
        <Suspense>
          <Editor
            battery={batteries.find(({ id }) => id === editing)}
            onClose={() => setEditing(undefined)}
          />
        </Suspense>
      </Page>
    );
  }
  return (
    <Page
      title={t("title")}
      subtitle={t("about")}
      actions={<AddButton label={t("add")} onPress={() => setEditing("")} />}
    >
      {batteries.length > 0 && (
        <SearchField label={t("shell:search")} value={search} onChange={setSearch} />
      )}
      {shown.length === 0 ? (
        <EmptyState Icon={Layers} text={batteries.length > 0 ? t("shell:noMatch") : t("empty")} />
      ) : (
        <List label={t("title")}>
          {shown.map(({ id, name, tests }) => (
            <ListRow
              key={id}
              title={name}
              detail={tests.map(({ instrument }) => textsOf(instrument).name).join(" · ")}
              actions={
                <>
                  <NotForReaders>
                    <Button
                      aria-label={`${t("common:edit")}: ${name}`}
                      onPress={() => setEditing(id)}
                    >
                      {t("common:edit")}
                    </Button>
                  </NotForReaders>
                  <Confirm
                    label={t("common:delete")}
                    subject={name}
                    namespace="batteries"
                    action={() =>
                      unwrap(api.DELETE("/api/v1/batteries/{battery_id}", ofBattery(id)))
                    }
                  >
                    {t("deleteWarning")}
                  </Confirm>
                </>
              }
            />
          ))}
        </List>
      )}
    </Page>
  );
}

function Editor({ battery, onClose }: { battery?: Battery; onClose: () => void }) {
  const { t } = useTranslation("batteries");
  const [body, bind, form] = useFields({
    name: battery?.name ?? "",
    tests: battery?.tests ?? [{ instrument: "tower" }],
    rest_seconds: battery?.rest_seconds ?? 0,
  });
  const save = useChange(
    () =>
      unwrap(
        battery
          ? api.PATCH("/api/v1/batteries/{battery_id}", {
              ...ofBattery(battery.id),
              body: form.changes(),
            })
          : api.POST("/api/v1/batteries", { body }),
      ),
    onClose,
  );
  return (
    <Form onSubmit={() => save.mutate()}>
      <Card>
        <TextField
          {...bind("name")}
          label={t("common:name")}
          isRequired
          maxLength={120}
          autoFocus
        />
        <BatteryEditor tasks={body.tests} onChange={bind("tests").onChange} />
        <RestField {...bind("rest_seconds")} />
      </Card>
      <ErrorNotice error={save.error} namespace="batteries" />
      <Row>
        <Button type="submit" variant="primary" isPending={save.isPending}>
          {t("common:save")}
        </Button>
        <Button variant="quiet" onPress={onClose}>
          {t("common:cancel")}
        </Button>
      </Row>
      <UnsavedGuard when={form.isEdited && !save.isPending} />
    </Form>
  );
}
