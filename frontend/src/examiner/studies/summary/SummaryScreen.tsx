import { useSuspenseQuery } from "@tanstack/react-query";
import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { EmptyState } from "../../../ui/EmptyState";
import { Card, Hint } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { Table } from "../../../ui/Table";
import { api } from "../../api";
import { useTaskName } from "../protocol/useTaskName";
import { ofStudy, type Study, useStudy } from "../records";
import { StudyPage } from "../StudyPage";
import { Correlations } from "./Correlations";
import { useStatistics } from "./figures";

type Task = Schemas["TaskSummary"];

const FEW_PEOPLE = 20;
const MEASURES = { estimate: 2, standard_error: 3, pleasantness: 2 } as const; // their decimals
const RUNS = ["used", "partial", "invalid", "at_chance", "repeated"] as const;

export default function SummaryScreen({ id }: { id: string }) {
  const { t } = useTranslation("studies");
  const study = useStudy(id);
  const summary = useSuspenseQuery({
    queryKey: ["studies", id, "summary"],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study_id}/summary", ofStudy(id))),
  }).data;
  const { correlations = [] } = summary;
  const hasRuns = summary.tasks.some(({ runs }) => RUNS.some((kind) => runs[kind]));
  return (
    <StudyPage study={study}>
      {hasRuns && <Tables study={study} summary={summary} />}
      {correlations.length > 0 && <Correlations correlations={correlations} />}
      {!hasRuns && correlations.length === 0 && (
        <EmptyState Icon={ChartColumn} text={t("summary.empty")} />
      )}
    </StudyPage>
  );
}

function Tables({ study, summary }: { study: Study; summary: Schemas["StudySummary"] }) {
  const { t } = useTranslation("studies");
  const { number, interval, spread, test } = useStatistics();
  const taskName = useTaskName(study.protocol);
  const nameOf = ({ instrument, scoring }: Task, policy: string | null = null) =>
    taskName({ instrument, policy }) + (scoring === "paper" ? ` (${t("summary.paper")})` : "");
  // A task with runs at chance comes twice, so that its figures can be read side by side.
  const entries = summary.tasks.flatMap((task) => {
    const name = (policy: string | null = null) => nameOf(task, policy);
    const marked = (policy: string | null = null) =>
      t("summary.withChance", { task: name(policy) });
    return [
      { ...task, name },
      ...(task.with_chance ? [{ ...task.with_chance, name: marked }] : []),
    ];
  });
  const paired = entries.filter(({ forms }) => forms.estimate.fixed.n > 0);
  const gains = paired.flatMap((task) =>
    (task.gains ?? []).map((gain) => ({ name: task.name(), gain })),
  );
  const difference = [t("summary.difference"), "t", "p", "d"];

  const table = (caption: string, words: string[], figures: string[], rows: ReactNode[][]) => (
    <Table
      key={caption}
      caption={caption}
      columns={[
        ...words.map((title) => ({ title })),
        ...figures.map((title) => ({ title, align: "end" as const })),
      ]}
      rows={rows}
    />
  );
  const byTask = [t("summary.task")];

  return (
    <>
      {entries.length > summary.tasks.length && <Notice>{t("summary.chance")}</Notice>}
      <Card title={t("summary.forms")}>
        {paired.length === 0 && <Hint>{t("summary.noPairs")}</Hint>}
        {paired.some(({ forms }) => forms.estimate.fixed.n < FEW_PEOPLE) && (
          <Notice>{t("summary.few")}</Notice>
        )}
        {paired.length > 0 && [
          table(
            t("summary.agreement"),
            byTask,
            ["n", t("summary.r"), t("summary.ratio")],
            paired.map((task) => {
              const { estimate, correlation: it, standard_deviation_ratio: ratio } = task.forms;
              const r = it ? `${number(it.r)} ${interval(it.interval)}` : number(null);
              return [task.name(), estimate.fixed.n, r, number(ratio)];
            }),
          ),
          ...Object.entries(MEASURES).map(([name, digits]) =>
            table(
              t(`summary.${name}`),
              byTask,
              ["n", t("summary.fixed"), t("summary.adaptive"), ...difference],
              paired.map((task) => {
                const measure = task.forms[name as keyof typeof MEASURES];
                const samples = [measure.fixed, measure.adaptive].map((it) => spread(it, digits));
                return [task.name(), measure.fixed.n, ...samples, ...test(measure.test, digits)];
              }),
            ),
          ),
          <Hint key="method">{t("summary.formsMethod")}</Hint>,
        ]}
        {paired.some(({ forms }) => !forms.one_scale) && <Hint>{t("summary.twoScales")}</Hint>}
      </Card>
      <Card title={t("summary.groups")}>
        {table(
          t("summary.groupsCaption"),
          [...byTask, t("fields.group")],
          ["n", t("summary.mean"), ...difference],
          entries.flatMap((task) =>
            task.groups.map((scores) => [
              scores.group === null && task.name(scores.policy),
              scores.reference === null
                ? (scores.group ?? t("grid.everyone"))
                : t("summary.versus", { group: scores.group, reference: scores.reference }),
              scores.n,
              spread(scores),
              ...(scores.reference === null ? ["", "", "", ""] : test(scores.test)),
            ]),
          ),
        )}
        <Hint>{t("summary.groupsMethod")}</Hint>
      </Card>
      {gains.length > 0 && (
        <Card title={t("summary.gains")}>
          {table(
            t("summary.gainsCaption"),
            [...byTask, t("fields.group")],
            ["n", t("summary.mean"), ...difference],
            gains.map(({ name, gain }) => [
              gain.reference === null && name,
              gain.reference === null
                ? gain.group
                : t("summary.versus", { group: gain.group, reference: gain.reference }),
              gain.n,
              spread(gain, 3),
              ...(gain.reference === null ? ["", "", "", ""] : test(gain.test, 3)),
            ]),
          )}
          <Hint>{t("summary.gainsMethod")}</Hint>
        </Card>
      )}
      <Card title={t("summary.runs")}>
        {table(
          t("summary.people", { number: summary.participants, withdrawn: summary.withdrawn }),
          byTask,
          RUNS.map((kind) => t(`summary.${kind}`)),
          summary.tasks.map((task) => [nameOf(task), ...RUNS.map((kind) => task.runs[kind])]),
        )}
        <Hint>{t("summary.runsMethod")}</Hint>
      </Card>
    </>
  );
}
