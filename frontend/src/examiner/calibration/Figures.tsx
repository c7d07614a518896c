import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Card, Facts, Hint } from "../../ui/Layout";
import { Table } from "../../ui/Table";
import { useFigures } from "../shell/figures";
import { isMixture, isShareOfKind } from "./mixture";
import type { Review } from "./records";
import { useParameterName } from "./texts";

function useOldAndNew() {
  const { t } = useTranslation("calibration");
  return [
    { title: "" },
    { title: t("old"), align: "end" as const },
    { title: t("newer"), align: "end" as const },
  ];
}

export function ReplayCard({ replay }: { replay: Schemas["Replay"] }) {
  const { t } = useTranslation("calibration");
  const { number, percent } = useFigures();
  const row = (title: string, show: (figures: Schemas["ReplayFigures"]) => string) => [
    title,
    show(replay.old),
    show(replay.new),
  ];
  const measure = replay.agreement_measure;
  const rows = [
    row(t(`replay.length.${replay.length_unit}`), ({ mean_length }) => number(mean_length, 1)),
    row(t(`replay.agreement.${measure}`), ({ agreement }) =>
      measure === "correlation" ? number(agreement, 3) : percent(agreement, 1),
    ),
    row(t("replay.loss"), ({ log_loss }) => number(log_loss, 3)),
  ];
  return (
    <Card title={t("replay.title")}>
      <p>{t("replay.method")}</p>
      <Table
        caption={t("replay.caption", { count: replay.people })}
        columns={useOldAndNew()}
        rows={rows}
      />
      <Hint>{t("replay.limit", { length: number(replay.available_length, 1) })}</Hint>
    </Card>
  );
}

type Change = Schemas["ParameterChange"];

export function ParameterTable(props: { caption: string; changes: Change[] }) {
  const { t } = useTranslation("calibration");
  const { number, percent } = useFigures();
  const nameOf = useParameterName();
  const row = (change: Change) => {
    const isKind = isShareOfKind(change);
    const show = isKind || change.name === "first_move_share" ? percent : number;
    return [
      isKind ? t(`kinds.names.${change.of}`) : nameOf(change),
      show(change.old),
      <strong key="new">{show(change.new)}</strong>,
      show(change.standard_error),
    ];
  };
  return (
    <Table
      caption={props.caption}
      columns={[...useOldAndNew(), { title: t("standardError"), align: "end" }]}
      rows={props.changes.map(row)}
    />
  );
}

export function KindsCard({ population }: { population: Change[] }) {
  const { t } = useTranslation("calibration");
  // The caption says whose they are.
  const graded = population
    .filter((change) => !isShareOfKind(change))
    .map((change) => ({ ...change, of: undefined }));
  return (
    <Card title={t("kinds.title")}>
      <p>{t("kinds.about")}</p>
      <ParameterTable caption={t("kinds.shares")} changes={population.filter(isShareOfKind)} />
      <Hint>{t("kinds.kept")}</Hint>
      <ParameterTable caption={t("kinds.graded")} changes={graded} />
      <Hint>{t("kinds.scale")}</Hint>
    </Card>
  );
}

export function LeftOut({ tally }: { tally: Schemas["PeopleTally"] }) {
  const { t } = useTranslation("calibration");
  const reasons = (["invalid", "practised", "over_limit"] as const).filter((why) => tally[why]);
  return reasons.map((why) => <p key={why}>{t(`leftOut.${why}`, { people: tally[why] })}</p>);
}

export function FitCard(props: { review: Review; tally: Schemas["PeopleTally"] | null }) {
  const { t } = useTranslation("calibration");
  const { number } = useFigures();
  const { fit, population } = props.review;
  const model = isMixture(props.review) ? "mixture" : fit.model;
  const facts = [
    { label: t("new.model"), value: t(`models.${model}`, { defaultValue: model }) },
    { label: t("fit.converged"), value: t(fit.converged ? "fit.yes" : "fit.no") },
    { label: t("fit.oldLikelihood"), value: number(fit.old_log_likelihood, 1) },
    { label: t("fit.likelihood"), value: number(fit.log_likelihood, 1) },
    ...(fit.statistics ?? []).map(({ name, value, p_value }) => ({
      label: t(`statistics.${name}`),
      value:
        number(value, Math.abs(value) < 10 ? 2 : 1) +
        (typeof p_value === "number" ? ` (p = ${number(p_value, 3)})` : ""),
    })),
  ];
  return (
    <Card title={t("fit.title")}>
      <Facts facts={facts} />
      <Hint>{t("fit.hint")}</Hint>
      {props.tally && <LeftOut tally={props.tally} />}
      {model !== "mixture" && population.length > 0 && (
        <ParameterTable caption={t("fit.population")} changes={population} />
      )}
    </Card>
  );
}
