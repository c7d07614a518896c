import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Hint } from "../../ui/Layout";
import { Table } from "../../ui/Table";
import { useFigures } from "../shell/figures";
import { range, useAges } from "./texts";

const figures = (title: string) => ({ title, align: "end" as const });

type Bands = Partial<Pick<Schemas["Norms"], "bands" | "percentile_bands">>;

/** Such as 8–10, or 8:0–8:5 in years and months. */
function agesOf({
  age_from,
  age_to,
  months,
}: Pick<Schemas["Band"], "age_from" | "age_to" | "months">) {
  if (!months) return range([age_from, age_to]);
  return [...new Set(months.map((end) => `${Math.floor(end / 12)}:${end % 12}`))].join("–");
}

export function BandTable({ bands = [], percentile_bands = [] }: Bands) {
  const { t } = useTranslation("norms");
  const { brief } = useFigures();
  const all = [...bands, ...percentile_bands];
  const bySchooling = all.some(({ schooling }) => schooling);
  const who = [t("ages"), ...(bySchooling ? [t("schooling")] : [])].map((title) => ({ title }));
  const what = bands.length > 0 ? [t("mean"), t("sd")].map(figures) : [{ title: t("points") }];
  return (
    <Table
      caption={t("bands")}
      columns={[...who, ...what, figures(t("people"))]}
      rows={all.map((band) => [
        agesOf(band),
        ...(bySchooling ? [band.schooling ? range(band.schooling) : t("any")] : []),
        ...("points" in band
          ? [
              band.points
                .map((it) => `P${brief(it.percentile)}:\u00a0${brief(it.score)}`)
                .join(" · "),
            ]
          : [band.mean, band.sd].map(brief)),
        brief(band.n),
      ])}
    />
  );
}

export function SourceTable({ sources }: { sources: Schemas["NormSource"][] }) {
  const { t } = useTranslation("norms");
  return (
    <Table
      caption={t("pool.sources")}
      columns={[
        ...[t("pool.site"), t("name"), t("source")].map((title) => ({ title })),
        figures(t("people")),
      ]}
      rows={sources.map(({ site, name, source, n }) => [site, name, source, n])}
    />
  );
}

export function FitTable({ fit }: { fit: Schemas["LocalFit"] }) {
  const { t } = useTranslation("norms");
  const { number } = useFigures();
  const ages = useAges();
  const { allows_for = [] } = fit;
  const spread = allows_for.includes("spread") ? [t("sd")] : [];
  return (
    <>
      <p>
        {t(`fit.${fit.method}`, { sd: number(fit.sd) })}{" "}
        {allows_for.map((it) => t(`fit.${it}`)).join(" ")}
      </p>
      <Table
        caption={t("fit.table")}
        columns={[
          { title: t("ages") },
          ...[t("people"), t("mean"), t("fit.fitted"), ...spread].map(figures),
        ]}
        rows={fit.expected.map(({ age, n, observed, fitted, sd }) => [
          ages([age, age]),
          number(n, 0),
          ...[observed, fitted, ...(sd ? [sd] : [])].map((value) => number(value)),
        ])}
      />
      {fit.expected.some(({ observed }) => observed === null) && <Hint>{t("fit.withheld")}</Hint>}
    </>
  );
}
