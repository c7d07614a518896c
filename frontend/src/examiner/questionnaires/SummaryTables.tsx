import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { languageNames } from "../../i18n/languages";
import { Card, Hint } from "../../ui/Layout";
import { Table } from "../../ui/Table";
import { useFigures } from "../shell/figures";
import styles from "./Questionnaires.module.css";
import { useSubjectName } from "./useSubjectName";

type Group = Schemas["SummaryGroup"];
type Key = Schemas["ScoringKey"];

const figures = (title: string) => ({ title, align: "end" as const });

/** `n` is shown where it is less than the number of people in the column. */
function Score(props: { of: Schemas["ItemScore" | "ScaleScore"] | undefined; people: number }) {
  const { number } = useFigures();
  if (typeof props.of?.score !== "number") return "–";
  const { score, grade, n } = props.of;
  return (
    <>
      {number(score)} <span className={styles.grade}>{grade?.replace("-", "−")}</span>
      {n < props.people && <span className={styles.aside}>n = {n}</span>}
    </>
  );
}

function useWordingName() {
  const { t } = useTranslation("questionnaires");
  return ({ language, wording, wording_id }: Group) =>
    `${languageNames[language]} · ${wording.name === null ? t("wording.own") : `${wording.name} (${wording_id})`}`;
}

export function SummaryTables({ summary }: { summary: Schemas["QuestionnaireSummary"] }) {
  const { t } = useTranslation("questionnaires");
  const { key, groups } = summary;
  const subjectName = useSubjectName(groups.map(({ subject }) => subject));
  const wordingName = useWordingName();
  const isByDay = groups.some(({ periods }) => periods.length > 1);
  const rows = groups.flatMap((group) =>
    group.periods.map(({ period, n, scales }) => [
      <>
        {subjectName(group.subject)}
        {isByDay && `: ${t(`periods.${period}`)}`}
        <span className={styles.aside}>{wordingName(group)}</span>
      </>,
      n,
      ...scales.map((scale) => <Score key={scale.scale} of={scale} people={n} />),
    ]),
  );
  const columns = [figures("n"), ...key.scales.map((scale) => figures(t(`scales.${scale}`)))];

  return (
    <>
      <Card title={t("overview.title")}>
        <Table
          caption={t("overview.caption")}
          columns={[{ title: t("instrument") }, ...columns]}
          rows={rows}
        />
        <Hint>
          {t("overview.apart")} {t("overview.skipped")} {isByDay && t("overview.days")}
        </Hint>
      </Card>
      {groups.map((group, place) => (
        <Items key={place} title={subjectName(group.subject)} group={group} scoring={key} />
      ))}
    </>
  );
}

function Items({ title, group, scoring }: { title: string; group: Group; scoring: Key }) {
  const { t } = useTranslation("questionnaires");
  const { signed } = useFigures();
  const wordingName = useWordingName()(group);
  const { periods, changes, stopped, wording } = group;
  const items = scoring.items.map(({ negative }, at) => [
    <span key="statement" lang={group.language}>
      {`${at + 1}${negative ? "*" : ""}. ${wording.statements[at]}`}
    </span>,
    ...periods.map(({ period, n, items }) => <Score key={period} of={items[at]} people={n} />),
  ]);
  const totals = scoring.scales.map((scale, at) => [
    <strong key="name">{t(`scales.${scale}`)}</strong>,
    ...periods.map(({ period, n, scales }) => (
      <strong key={period}>
        <Score of={scales[at]} people={n} />
      </strong>
    )),
  ]);

  return (
    <Card>
      <h2>{title}</h2>
      <Table
        caption={wordingName}
        columns={[
          { title: t("statement") },
          ...periods.map(({ period, n }) =>
            figures(`${t(`periods.${period}`)} (n\u00a0=\u00a0${n})`),
          ),
        ]}
        rows={[...items, ...totals]}
      />
      {changes.map(
        ({ scale, points, n }) =>
          points !== null && (
            <p key={scale}>
              {t("change", {
                scale: t(`scales.${scale}`),
                points: signed(points),
                count: n,
              })}
            </p>
          ),
      )}
      {scoring.items.some(({ negative }) => negative) && <Hint>{t("negative")}</Hint>}
      {stopped > 0 && <Hint>{t("stopped", { count: stopped })}</Hint>}
    </Card>
  );
}
