import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import { Card, Hint } from "../../../ui/Layout";
import { Table } from "../../../ui/Table";
import { useInstrumentTexts } from "../../sessions/instruments";
import { useWithRespondent } from "../../sessions/Respondent";
import { useStatistics } from "./figures";

export function Correlations({ correlations }: { correlations: Schemas["ScoreCorrelation"][] }) {
  const { t } = useTranslation("studies");
  const { number, interval } = useStatistics();
  const textsOf = useInstrumentTexts(correlations.map((it) => it.performance.instrument));
  const withRespondent = useWithRespondent();

  function ofPerformance({ instrument, title, form, policy }: Schemas["StudyScore"]) {
    const texts = textsOf(instrument);
    const given = policy && t(`forms.${policy}`, { defaultValue: texts.policy(policy) });
    return [title ?? texts.name, form && texts.form(form), given].filter(Boolean).join(", ");
  }

  const ofRating = ({ title, scale, informant }: Schemas["StudyScore"]) =>
    withRespondent(`${title}: ${scale ?? t("summary.tScore")}`, informant);

  return (
    <Card title={t("summary.correlations")}>
      <Table
        caption={t("summary.correlationsCaption")}
        columns={[
          { title: t("summary.task") },
          { title: t("summary.rating") },
          ...["n", t("summary.r")].map((title) => ({ title, align: "end" as const })),
        ]}
        rows={correlations.map(({ performance, rating, n, correlation: it }) => [
          ofPerformance(performance),
          ofRating(rating),
          n,
          it ? `${number(it.r)} ${interval(it.interval)}` : number(null),
        ])}
      />
      <Hint>{t("summary.correlationsMethod")}</Hint>
    </Card>
  );
}
