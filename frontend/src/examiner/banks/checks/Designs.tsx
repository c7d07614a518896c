import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import { Disclosure } from "../../../ui/Disclosure";
import { Card, Hint } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { Table } from "../../../ui/Table";
import { useFigures } from "../../shell/figures";
import { Paged } from "../../shell/Paged";
import styles from "../banks.module.css";
import { LineChart, LineLegend } from "./LineChart";

const FIGURES = [
  "mean_length",
  "rmse",
  "bias",
  "mean_standard_error",
  "interval_coverage",
  "decision_accuracy",
] as const;
const PLOTTED = ["mean_length", "rmse", "bias", "decision_accuracy"] as const;
const PAGE_SIZE = 20;

export function Designs({ crowd, designs }: Schemas["SimulationResult"]) {
  const { t } = useTranslation("banks");
  const { number, percent } = useFigures();
  const names = [t("design.saved"), t("design.compared")].slice(0, designs.length);
  const columns = (first: string, titles: string[]) => [
    { title: first },
    ...titles.map((title) => ({ title, align: "end" as const })),
  ];
  const shown = (name: (typeof FIGURES)[number], value: number | null) =>
    value === null
      ? "–"
      : name.match(/coverage|accuracy/)
        ? percent(value)
        : number(value, name === "mean_length" ? 1 : 2);
  const figures = FIGURES.filter((name) => designs.some((design) => design[name] !== null));
  const uses = designs.map(({ questions }) => new Map(questions.map((it) => [it.id, it])));
  const asked = [...new Map(uses.flatMap((use) => [...use])).values()];
  const uncalibrated = designs[0]?.uncalibrated;
  return (
    <Card title={t("design.results")}>
      {!!uncalibrated && (
        <Notice tone="caution">{t("design.uncalibrated", { number: uncalibrated })}</Notice>
      )}
      <Table
        caption={t("design.summary", { number: crowd.people })}
        columns={columns("", names)}
        rows={[
          [
            t("settings.model"),
            ...designs.map(({ model }, at) => (
              <span key={at} className={styles.words}>
                {t(`models.${model}`)}
              </span>
            )),
          ],
          ...figures.map((name) => [
            t(`design.${name}`),
            ...designs.map((it) => shown(name, it[name])),
          ]),
          [
            t("design.topExposure"),
            ...designs.map(({ questions }) => percent(questions[0]?.exposure)),
          ],
          [t("checks.neverAsked"), ...designs.map(({ never_asked }) => number(never_asked, 0))],
        ]}
      />
      {designs.length > 1 && <LineLegend names={names} />}
      <div className={styles.charts}>
        {PLOTTED.map((name) => (
          <LineChart
            key={name}
            title={t(`design.${name}`)}
            across={t("design.ability")}
            format={(value) => shown(name, value)}
            lines={designs.map(({ by_ability }) =>
              by_ability.flatMap((band): [number, number][] =>
                band[name] === null ? [] : [[band.ability, band[name]]],
              ),
            )}
          />
        ))}
        <LineChart
          title={t("checks.exposure")}
          across={t("design.ranked")}
          format={percent}
          lines={designs.map(({ questions }) =>
            questions.map(({ exposure }, at) => [at + 1, exposure]),
          )}
        />
      </div>
      <Hint>{t("design.limits")}</Hint>
      <Disclosure title={t("design.tables")}>
        {designs.map(({ by_ability }, at) => (
          <Table
            key={at}
            caption={names[at] ?? ""}
            columns={columns(
              t("design.ability"),
              figures.map((name) => t(`design.${name}`)),
            )}
            rows={by_ability.map((band) => [
              number(band.ability, 1),
              ...figures.map((name) => shown(name, band[name])),
            ])}
          />
        ))}
        <Paged entries={asked} size={PAGE_SIZE} label={t("checks.exposure")}>
          {(page) => (
            <Table
              caption={t("checks.exposure")}
              columns={columns(t("editor.text"), names)}
              rows={page.map(({ id, label }) => [
                label,
                ...uses.map((use) => percent(use.get(id)?.exposure ?? 0)),
              ])}
            />
          )}
        </Paged>
      </Disclosure>
    </Card>
  );
}
