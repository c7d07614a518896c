import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { readDecimal } from "../../i18n/numbers";
import { TextField, WholeNumberField } from "../../ui/Field";
import { Card, Columns, Hint } from "../../ui/Layout";
import { useFields } from "../../ui/useFields";
import { api } from "../api";
import { useLanguage } from "../shell/language";
import { useScoreChoice } from "./fields";
import { NewRecord } from "./NewRecord";

const MOST_DAYS = 36_500;

export default function RetestScreen() {
  const { t } = useTranslation("norms");
  const language = useLanguage();
  const decimal = (text: string) => readDecimal(text, language);
  const [score, scoreCard] = useScoreChoice();
  const [typed, bind] = useFields({ n: "", mean: "", sd: "", from: "", to: "" });
  const figures = {
    n: Number(typed.n),
    mean_change: decimal(typed.mean),
    sd_change: decimal(typed.sd),
    min_days: Number(typed.from),
    max_days: Number(typed.to),
  };
  const days = { max: MOST_DAYS, isRequired: true };

  return (
    <NewRecord
      title={t("retest.title")}
      save={(described) =>
        unwrap(api.POST("/api/v1/retest-data", { body: { ...described, score, figures } }))
      }
    >
      {scoreCard}
      <Card title={t("retest.figures")}>
        <Hint>{t("retest.hint")}</Hint>
        <WholeNumberField {...bind("n")} label={t("people")} min={5} max={10 ** 7} isRequired />
        <Columns>
          <TextField
            {...bind("mean")}
            label={t("retest.mean")}
            validate={(text) => (text && !isFinite(decimal(text)) ? t("retest.number") : null)}
            isRequired
          />
          <TextField
            {...bind("sd")}
            label={t("retest.sd")}
            inputMode="decimal"
            validate={(text) => (text && !(decimal(text) > 0) ? t("retest.positive") : null)}
            isRequired
          />
        </Columns>
        <Columns>
          <WholeNumberField {...bind("from")} {...days} label={t("retest.from")} min={0} />
          <WholeNumberField
            {...bind("to")}
            {...days}
            label={t("retest.to")}
            min={figures.min_days || 0}
          />
        </Columns>
      </Card>
    </NewRecord>
  );
}
