import { keepPreviousData, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { Link, useLocation } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { EngineFailed } from "../../tablet/engine";
import { Button } from "../../ui/Button";
import { Checkboxes } from "../../ui/Checkboxes";
import { SelectField, TextField, WholeNumberField } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Card, Columns, Hint } from "../../ui/Layout";
import { Confirmation, Notice } from "../../ui/Notice";
import { Progress } from "../../ui/Progress";
import { SearchField } from "../../ui/SearchField";
import { useFields } from "../../ui/useFields";
import { useSettled } from "../../ui/useSettled";
import { useMe } from "../access/useMe";
import { api, useChange } from "../api";
import { batteriesQuery } from "../batteries/records";
import { today } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { UnsavedGuard } from "../shell/UnsavedGuard";
import { prepare } from "./preparing";
import type { OnTablet } from "./records";

const SHORTEST_PIN = 6;
const MOST_BLANKS = 20;
const PEOPLE_SHOWN = 8;

type Choice = { value: string; label: string };

export function PrepareForm({ tablet: { preparation, places } }: { tablet: OnTablet }) {
  const { t } = useTranslation(["offline", "sittings"]);
  const me = useMe();
  const batteries = useSuspenseQuery(batteriesQuery).data;
  const [fields, bind] = useFields({
    name: "",
    pin: "",
    pinAgain: "",
    days: "7",
    battery: batteries[0]?.id ?? "",
  });
  const address = new URLSearchParams(useLocation().hash);
  const [sittings, setSittings] = useState(address.getAll("sitting"));
  const [people, setPeople] = useState<Choice[]>([]);
  const [blanks, setBlanks] = useState("0");
  const [progress, setProgress] = useState({ stage: "download", share: 0 });

  const preparing = useChange(
    () =>
      prepare(
        {
          ...fields,
          examinerId: me.id,
          days: Number(fields.days),
          sittings,
          people: people.map(({ value }) => value),
          blanks: Number(blanks),
          battery: batteries.find(({ id }) => id === fields.battery),
        },
        {
          progress: (stage, share) => setProgress({ stage, share }),
          planned(personId, sittingId) {
            setPeople((left) => left.filter(({ value }) => value !== personId));
            setSittings((chosen) => [...chosen, sittingId]);
          },
          blankKept: () => setBlanks((left) => String(Number(left) - 1)),
        },
      ),
    () => {
      setSittings([]);
      for (const name of ["pin", "pinAgain"] as const) bind(name).onChange("");
    },
  );

  const pinField = { type: "password", inputMode: "numeric", autoComplete: "off" } as const;
  return (
    <Card title={preparation ? t("prepare.more") : t("prepare.title")}>
      <Form onSubmit={() => preparing.isPending || preparing.mutate()}>
        <PlannedSittings
          held={places.map(({ id }) => id)}
          value={sittings}
          onChange={setSittings}
        />
        {batteries.length === 0 ? (
          <Hint>
            {t("prepare.noBattery")} <Link to="/batteries">{t("prepare.toBatteries")}</Link>
          </Hint>
        ) : (
          <>
            <People value={people} onChange={setPeople} />
            <Columns>
              <SelectField
                {...bind("battery")}
                label={t("prepare.battery")}
                hint={t("prepare.batteryHint")}
                options={batteries.map(({ id, name }) => ({ value: id, label: name }))}
              />
              <WholeNumberField
                label={t("prepare.blanks")}
                hint={t("prepare.blanksHint")}
                value={blanks}
                onChange={setBlanks}
                min={0}
                max={MOST_BLANKS}
              />
            </Columns>
          </>
        )}
        <Columns>
          {!preparation && (
            <TextField {...bind("name")} label={t("prepare.name")} maxLength={120} isRequired />
          )}
          <WholeNumberField
            {...bind("days")}
            label={t("prepare.days")}
            min={1}
            max={30}
            isRequired
          />
        </Columns>
        {!preparation && (
          <Columns>
            <TextField
              {...bind("pin")}
              {...pinField}
              label={t("pin.label")}
              hint={t("pin.hint", { min: SHORTEST_PIN })}
              validate={(pin) => (pin && pin.length < SHORTEST_PIN ? t("pin.short") : null)}
              isRequired
            />
            <TextField
              {...bind("pinAgain")}
              {...pinField}
              label={t("pin.again")}
              validate={(again) => (again && again !== fields.pin ? t("pin.mismatch") : null)}
              isRequired
            />
          </Columns>
        )}
        {preparing.isPending && (
          <Progress label={t(`prepare.stage.${progress.stage}`)} share={progress.share} />
        )}
        {preparing.error instanceof EngineFailed ? (
          <Notice tone="danger" role="alert">
            {t("prepare.engineFailed")}
          </Notice>
        ) : (
          <ErrorNotice error={preparing.error} namespace="offline" />
        )}
        {preparing.isSuccess && <Confirmation>{t("prepare.ready")}</Confirmation>}
        <Button type="submit" variant="primary" size="large" isPending={preparing.isPending}>
          {t("prepare.submit")}
        </Button>
        <UnsavedGuard when={preparing.isPending} />
      </Form>
    </Card>
  );
}

function PlannedSittings(props: {
  held: string[];
  value: string[];
  onChange: (ids: string[]) => void;
}) {
  const { t } = useTranslation("offline");
  const { data } = useSuspenseQuery({
    queryKey: ["today"],
    queryFn: () => unwrap(api.GET("/api/v1/today", { params: { query: { day: today() } } })),
  });
  const choices = [...data.due.items, ...data.under_way.items, ...data.upcoming.items]
    .filter(({ tests_left }) => tests_left > 0)
    .map(({ id, test_taker_code: code, tests_left: count }) => {
      const label = `${code} · ${t("testsLeft", { count })}`;
      return {
        value: id,
        label: props.held.includes(id) ? `${label} · ${t("prepare.held")}` : label,
      };
    });
  return (
    choices.length > 0 && <Checkboxes {...props} label={t("prepare.sittings")} choices={choices} />
  );
}

function People({ value, onChange }: { value: Choice[]; onChange: (people: Choice[]) => void }) {
  const { t } = useTranslation("offline");
  const [typed, setTyped] = useState("");
  const query = { search: useSettled(typed.trim()), limit: PEOPLE_SHOWN };
  const { data, error } = useQuery({
    queryKey: ["test-takers", "offline", query],
    queryFn: () => unwrap(api.GET("/api/v1/test-takers", { params: { query } })),
    placeholderData: keepPreviousData,
  });
  const found = (data?.items ?? []).map(({ id, code }) => ({ value: id, label: code }));
  const choices = [...found, ...value.filter((it) => !found.some((f) => f.value === it.value))];
  return (
    <>
      <SearchField label={t("prepare.search")} value={typed} onChange={setTyped} />
      <ErrorNotice error={error} />
      <Checkboxes
        label={t("prepare.people")}
        choices={choices}
        value={value.map((it) => it.value)}
        onChange={(ids) => onChange(choices.filter((it) => ids.includes(it.value)))}
      />
    </>
  );
}
