import { Plus } from "lucide-react";
import { useTranslation } from "react-i18next";

import { Button } from "../../../ui/Button";
import { SelectField, TextField, WholeNumberField } from "../../../ui/Field";
import { Columns, Hint, Row } from "../../../ui/Layout";
import styles from "../banks.module.css";
import { DecimalField } from "../fields";
import { LENGTH_RANGE, MAX_LISTED_TOPICS } from "../records";
import type { Bind, TypedSettings } from "./typed";

type Rule = TypedSettings["blueprint"][number];

const MAX_RULES = 200;

export function Blueprint({ bind, topics }: { bind: Bind; topics: string[] }) {
  const { t } = useTranslation("banks");
  const { value: rules, onChange } = bind("blueprint");
  const [first] = topics;
  const blank: Rule = { of: first ? "topic" : "tag", name: first ?? "", least: "1", most: "" };
  return (
    <>
      <Columns>
        <DecimalField
          {...bind("exposurePercent")}
          range={{ min: 1, max: 100 }}
          label={t("blueprint.exposure")}
          hint={t("blueprint.exposureHint")}
        />
        <WholeNumberField
          {...bind("seeds")}
          min={0}
          max={20}
          label={t("blueprint.seeds")}
          hint={t("blueprint.seedsHint")}
        />
      </Columns>
      <Hint>{t("blueprint.about")}</Hint>
      {rules.map((rule, place) => {
        const edit = (change: Partial<Rule>) =>
          onChange(rules.map((it, at) => (at === place ? { ...rule, ...change } : it)));
        const named = {
          label: t(`blueprint.${rule.of}`),
          value: rule.name,
          onChange: (name: string) => edit({ name }),
        };
        const offered = new Set([...topics.slice(0, MAX_LISTED_TOPICS), rule.name]);
        return (
          <div
            key={place}
            role="group"
            aria-label={t("blueprint.rule", { number: place + 1 })}
            className={styles.rule}
          >
            <SelectField
              label={t("blueprint.of")}
              value={rule.of}
              onChange={(of) => edit({ of, name: of === "topic" ? (first ?? "") : "" })}
              options={(first || rule.of === "topic"
                ? (["topic", "tag"] as const)
                : (["tag"] as const)
              ).map((value) => ({ value, label: t(`blueprint.${value}`) }))}
            />
            {rule.of === "topic" ? (
              <SelectField
                {...named}
                options={[...offered].map((value) => ({ value, label: value }))}
              />
            ) : (
              <TextField {...named} maxLength={300} isRequired />
            )}
            <WholeNumberField
              label={t("blueprint.least")}
              min={0}
              max={LENGTH_RANGE.max}
              value={rule.least}
              onChange={(least) => edit({ least })}
            />
            <WholeNumberField
              label={t("blueprint.most")}
              min={Number(rule.least)}
              max={LENGTH_RANGE.max}
              value={rule.most}
              onChange={(most) => edit({ most })}
            />
            <Button variant="quiet" onPress={() => onChange(rules.filter((_, at) => at !== place))}>
              {t("editor.remove")}
            </Button>
          </div>
        );
      })}
      <Row>
        <Button isDisabled={rules.length >= MAX_RULES} onPress={() => onChange([...rules, blank])}>
          <Plus />
          {t("blueprint.add")}
        </Button>
      </Row>
    </>
  );
}
