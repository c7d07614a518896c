import { Plus } from "lucide-react";
import { useTranslation } from "react-i18next";

import { Button } from "../../../ui/Button";
import { SelectField, TextField, WholeNumberField } from "../../../ui/Field";
import { Card, Columns, Hint, Row } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { Switch } from "../../../ui/Switch";
import { useLanguage } from "../../shell/language";
import styles from "../banks.module.css";
import { DecimalField } from "../fields";
import { type TypedBand, type TypedRule, typedRule } from "./scoring";
import type { Bind } from "./typed";

const MAX_BANDS = 20;

/** `named` are the scales that the items name. */
export function Scales({ bind, named }: { bind: Bind; named: string[] }) {
  const { t } = useTranslation("banks");
  const language = useLanguage();
  const { value: listed, onChange } = bind("rules");
  const isSame = (one: string) => (other: string) => one.toLowerCase() === other.toLowerCase();
  const unlisted = named.filter((name) => !listed.map((it) => it.name).some(isSame(name)));
  const rules = [...listed, ...unlisted.map((name) => typedRule({ name }, language))];
  if (rules.length === 0) return <Notice>{t("scoring.noScales")}</Notice>;
  return rules.map((rule, place) => {
    const edit = (change: Partial<TypedRule>) =>
      onChange(rules.with(place, { ...rule, ...change }));
    const others = rules.toSpliced(place, 1);
    return (
      <Card key={rule.name} title={t("scoring.scale", { name: rule.name })}>
        <Columns>
          <SelectField
            label={t("scoring.method")}
            options={(["sum", "mean"] as const).map((value) => ({
              value,
              label: t(`scoring.${value}`),
            }))}
            value={rule.method}
            onChange={(method) => edit({ method })}
          />
          <WholeNumberField
            label={t("scoring.missing")}
            hint={t("scoring.missingHint")}
            min={0}
            max={1000}
            value={rule.missing}
            onChange={(missing) => edit({ missing })}
          />
          <DecimalField
            label={t("scoring.error")}
            hint={t("scoring.errorHint")}
            range={{ min: 0.001, max: 1e6 }}
            value={rule.error}
            onChange={(error) => edit({ error })}
          />
        </Columns>
        <Switch
          label={t("scoring.hidden")}
          isSelected={rule.hiddenIsLowest}
          onChange={(hiddenIsLowest) => edit({ hiddenIsLowest })}
        />
        <Bands value={rule.bands} onChange={(bands) => edit({ bands })} />
        {place === 0 && rules.length > 1 && <Hint>{t("scoring.isMain")}</Hint>}
        <Row>
          {place > 0 && (
            <Button onPress={() => onChange([rule, ...others])}>{t("scoring.makeMain")}</Button>
          )}
          {!named.some(isSame(rule.name)) && (
            <Button onPress={() => onChange(others)}>{t("scoring.removeUnused")}</Button>
          )}
        </Row>
      </Card>
    );
  });
}

interface BandsProps {
  value: TypedBand[];
  onChange: (bands: TypedBand[]) => void;
}

export function Bands({ value: bands, onChange }: BandsProps) {
  const { t } = useTranslation("banks");
  return (
    <>
      {bands.map((band, place) => (
        <div
          key={place}
          role="group"
          aria-label={t("scoring.band", { number: place + 1 })}
          className={styles.rule}
        >
          <DecimalField
            label={t("scoring.from")}
            value={band.start}
            onChange={(start) => onChange(bands.with(place, { ...band, start }))}
            isRequired
          />
          <TextField
            label={t("scoring.label")}
            maxLength={300}
            value={band.label}
            onChange={(label) => onChange(bands.with(place, { ...band, label }))}
            isRequired
          />
          <Button variant="quiet" onPress={() => onChange(bands.toSpliced(place, 1))}>
            {t("editor.remove")}
          </Button>
        </div>
      ))}
      <Row>
        <Button
          isDisabled={bands.length >= MAX_BANDS}
          onPress={() => onChange([...bands, { start: "", label: "" }])}
        >
          <Plus />
          {t("scoring.addBand")}
        </Button>
      </Row>
    </>
  );
}
