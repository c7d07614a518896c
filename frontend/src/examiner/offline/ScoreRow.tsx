import { useTranslation } from "react-i18next";

import type { Provisional } from "../../tablet/engine";
import { ListRow } from "../../ui/List";
import { Badge } from "../../ui/Notice";

export function ScoreRow(props: { score: Provisional; name: string; isSent: boolean }) {
  const { t, i18n } = useTranslation("offline");
  const { score, counts, complete, alerts } = props.score;
  const digits = { minimumFractionDigits: score?.decimals, signDisplay: "negative" } as const;
  const [value, low, high] = (score?.figures ?? []).map((figure) =>
    figure.toLocaleString(i18n.language, digits).replace("-", "−"),
  );
  const measure = score && t(`score.measure.${score.measure}`, { total: score.limits?.[1] });
  const details = [
    score
      ? t("score.found", { measure, value, low, high })
      : t(complete ? "score.none" : "score.stopped"),
    counts.correct + counts.incorrect > 0 && t("score.counts", { ...counts }),
    score?.cautions && t("score.cautions"),
  ];
  return (
    <ListRow
      title={props.name}
      badge={alerts > 0 && <Badge tone="danger">{t("score.flagged")}</Badge>}
      detail={details.filter(Boolean).join(" ")}
      actions={
        <Badge tone={props.isSent ? "success" : "caution"}>
          {t(props.isSent ? "score.sent" : "score.unsent")}
        </Badge>
      }
    />
  );
}
