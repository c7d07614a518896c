import { useTranslation } from "react-i18next";

import { SelectField, WholeNumberField } from "../../../ui/Field";
import { Columns, Hint } from "../../../ui/Layout";
import { Switch } from "../../../ui/Switch";
import styles from "../banks.module.css";
import { DecimalField } from "../fields";
import { LENGTH_RANGE } from "../records";
import type { Bind } from "./typed";

const MAX_WEIGHTED_TOPICS = 100;

export function MoreSettings({ bind, topics }: { bind: Bind; topics: string[] }) {
  const { t } = useTranslation("banks");
  const balance = bind("balance_topics");
  const shares = bind("shares");
  const named = <const Values extends string[]>(group: string, values: Values) =>
    values.map((value: Values[number]) => ({ value, label: t(`settings.${group}.${value}`) }));

  return (
    <>
      <Hint>{t("settings.moreHint")}</Hint>
      <Columns>
        <WholeNumberField
          {...bind("shortest")}
          {...LENGTH_RANGE}
          label={t("settings.shortest")}
          hint={t("settings.shortestHint")}
          isRequired
        />
        <DecimalField
          {...bind("precision")}
          range={{ min: 0.01, max: 2 }}
          label={t("settings.precision")}
          hint={t("settings.precisionHint")}
        />
      </Columns>
      <Columns>
        <SelectField
          {...bind("estimator")}
          label={t("settings.estimator")}
          options={named("estimators", ["eap", "map", "ml", "wle"])}
        />
        <SelectField
          {...bind("selection")}
          label={t("settings.selection")}
          options={named("selections", [
            "information",
            "posterior_information",
            "expected_variance",
          ])}
        />
      </Columns>
      <Columns>
        <SelectField
          {...bind("exposure")}
          label={t("settings.exposure")}
          options={named("exposures", ["randomesque", "progressive", "none"])}
        />
        <WholeNumberField
          {...bind("pool")}
          min={1}
          max={100}
          label={t("settings.pool")}
          hint={t("settings.poolHint")}
          isRequired
        />
      </Columns>
      <Switch
        label={t("settings.balance")}
        hint={t("settings.balanceHint")}
        isSelected={balance.value}
        onChange={balance.onChange}
      />
      <div className={styles.weights}>
        {topics.slice(0, MAX_WEIGHTED_TOPICS).map((topic) => (
          <DecimalField
            key={topic}
            label={t("settings.share", { topic })}
            range={{ min: 0, max: 1e6 }}
            value={shares.value.find((it) => it.topic === topic)?.share ?? "1"}
            onChange={(share) =>
              shares.onChange([
                ...shares.value.filter((it) => it.topic !== topic),
                { topic, share },
              ])
            }
          />
        ))}
      </div>
    </>
  );
}
