import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Hint } from "../../ui/Layout";
import { Table } from "../../ui/Table";
import { useAges, useFigure, years } from "./texts";

const figures = (title: string) => ({ title, align: "end" as const });

export function BandTable({ bands }: { bands: Schemas["Band"][] }) {
  const { t } = useTranslation("norms");
  const figure = useFigure();
  const bySchooling = bands.some(({ schooling }) => schooling);
  const who = [t("ages"), ...(bySchooling ? [t("schooling")] : [])].map((title) => ({ title }));
  return (
    <Table
      caption={t("bands")}
      columns={[...who, ...[t("mean"), t("sd"), t("people")].map(figures)]}
      rows={bands.map(({ age_from, age_to, schooling, mean, sd, n }) => [
        years([age_from, age_to]),
        ...(bySchooling ? [schooling ? years(schooling) : t("any")] : []),
        ...[mean, sd, n].map(figure),
      ])}
    />
  );
}

export function FitTable({ fit }: { fit: Schemas["LocalFit"] }) {
  const { t } = useTranslation("norms");
  const figure = useFigure();
  const ages = useAges();
  return (
    <>
      <p>{t(`fit.${fit.method}`, { sd: figure(fit.sd) })}</p>
      <Table
        caption={t("fit.table")}
        columns={[{ title: t("ages") }, ...[t("people"), t("mean"), t("fit.fitted")].map(figures)]}
        rows={fit.expected.map(({ age, n, observed, fitted }) => [
          ages([age, age]),
          ...[n, observed, fitted].map((value) => (value === null ? "–" : figure(value))),
        ])}
      />
      {fit.expected.some(({ observed }) => observed === null) && <Hint>{t("fit.withheld")}</Hint>}
    </>
  );
}
