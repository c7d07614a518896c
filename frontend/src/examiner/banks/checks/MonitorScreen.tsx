import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { SelectField } from "../../../ui/Field";
import { Form } from "../../../ui/Form";
import { Card, Hint } from "../../../ui/Layout";
import { Badge, Notice } from "../../../ui/Notice";
import { Table } from "../../../ui/Table";
import { NotForReaders } from "../../access/readers";
import { api, useChange } from "../../api";
import { useDates } from "../../shell/dates";
import { useFigures } from "../../shell/figures";
import { Paged } from "../../shell/Paged";
import { BankPage } from "../BankPage";
import { ofBank, useBank } from "../records";
import { NotRun, Run, whileRunning } from "./Run";

const PATH = "/api/v1/banks/{bank_id}/monitor";
const GROUPINGS = ["none", "gender", "nationality", "class"] as const;
const PAGE_SIZE = 20;

export default function MonitorScreen({ id }: { id: string }) {
  const { t } = useTranslation("banks");
  const bank = useBank(id);
  const { data: latest } = useSuspenseQuery({
    queryKey: ["banks", id, "monitor"],
    queryFn: () => unwrap(api.GET(PATH, ofBank(id))),
    refetchInterval: whileRunning,
  });
  const [by, setBy] = useState<(typeof GROUPINGS)[number]>(latest.request?.by ?? "none");
  const start = useChange(() =>
    unwrap(api.PUT(PATH, { ...ofBank(id), body: { by: by === "none" ? null : by } })),
  );
  return (
    <BankPage bank={bank}>
      <NotForReaders>
        <Form onSubmit={() => start.isPending || start.mutate()}>
          <Card>
            <Hint>{t("monitor.about")}</Hint>
            <SelectField
              label={t("monitor.by")}
              options={GROUPINGS.map((value) => ({
                value,
                label: t(`monitor.groupings.${value}`),
              }))}
              value={by}
              onChange={setBy}
            />
            <Run
              check={latest}
              label={t("monitor.start")}
              start={start}
              cancel={() => unwrap(api.DELETE(PATH, ofBank(id)))}
            />
          </Card>
        </Form>
      </NotForReaders>
      <NotRun check={latest} />
      <Findings bank={id} {...latest} />
    </BankPage>
  );
}

function Findings({ bank, result, request, ended_at }: Schemas["Monitoring"] & { bank: string }) {
  const { t } = useTranslation("banks");
  const { number, percent } = useFigures();
  const { dayAndTime } = useDates();
  if (!result || !ended_at) return null;
  const named = (name: string) => (request?.by === "gender" ? t(`monitor.genders.${name}`) : name);
  const [reference, ...others] = result.groups;
  const shift = (found?: Schemas["Shift"] | null) =>
    found ? (
      <>
        {found.size !== "negligible" && (
          <Badge tone={found.size === "large" ? "danger" : "caution"}>
            {t(`monitor.${found.size}`)}
          </Badge>
        )}{" "}
        {`${number(found.value, 2)}\u00a0±\u00a0${number(found.standard_error, 2)}`}
      </>
    ) : (
      "–"
    );
  const titles = [
    t("checks.exposure"),
    t("monitor.answers"),
    t("monitor.drift"),
    ...others.map(({ name }) =>
      t("monitor.against", { group: named(name), reference: named(reference?.name ?? "") }),
    ),
  ];
  return (
    <Card title={dayAndTime(ended_at)}>
      <p>
        {t("monitor.people", { number: result.people })} {t("checks.neverAsked")}:{" "}
        {number(result.never_asked, 0)}.
      </p>
      {request?.by && others.length === 0 && (
        <Notice tone="note">{t("monitor.smallGroups")}</Notice>
      )}
      <Paged entries={result.questions} size={PAGE_SIZE} label={t("tabs.questions")}>
        {(page) => (
          <Table
            caption={t("monitor.table")}
            columns={[
              { title: t("editor.text") },
              ...titles.map((title) => ({ title, align: "end" as const })),
            ]}
            rows={page.map(({ id, label, exposure, answers, drift, differences }) => [
              <Link key={id} to={`/banks/${bank}/questions/${id}`}>
                {label || t("editor.text")}
              </Link>,
              percent(exposure),
              number(answers, 0),
              shift(drift),
              ...others.map(({ name }) => shift(differences.find(({ group }) => group === name))),
            ])}
          />
        )}
      </Paged>
      <Hint>{t("monitor.reading")}</Hint>
    </Card>
  );
}
