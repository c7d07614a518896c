import { queryOptions, useQuery } from "@tanstack/react-query";
import { Shapes } from "lucide-react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { folderOf, isBank } from "../../instruments/quiz/name";
import { api } from "../api";
import { pluginFor } from "../instrumentPlugin";
import styles from "./instruments.module.css";

export type Instrument = Schemas["InstrumentInfo"];

// In the order shown.
const FAMILIES = ["test", "task", "questionnaire", "quiz"];

/** Training, the UAS, the SUS and the TAM have their own ways in. */
const canBeStarted = ({ name, family }: Instrument) =>
  isBank(name) || family === "test" || family === "task";

function byPlace(first: Instrument, second: Instrument): number {
  const lead = ({ name }: Instrument) => Number(pluginFor(name)?.leads ?? false);
  const byFamily = FAMILIES.indexOf(first.family) - FAMILIES.indexOf(second.family);
  return byFamily || lead(second) - lead(first);
}

export const instrumentsQuery = queryOptions({
  queryKey: ["instruments"],
  queryFn: () => unwrap(api.GET("/api/v1/instruments")),
  select: (offered) => offered.filter(canBeStarted).sort(byPlace),
});

/** From each instrument's own namespace. One that has none goes by the server's names. */
export function useInstrumentTexts(instruments: string[]) {
  const { t } = useTranslation([...new Set(["common", ...instruments.map(folderOf)])]);
  const offered = useQuery({ ...instrumentsQuery, enabled: instruments.some(isBank) }).data;
  return (instrument: string) => {
    const ns = folderOf(instrument);
    const title = offered?.find(({ name }) => name === instrument)?.title;
    return {
      name: title ?? t(`name`, { ns, defaultValue: ns }),
      description: t(`description`, { ns, defaultValue: "" }),
      form: (form: string) =>
        isBank(instrument)
          ? t("common:version", { number: form.slice(1) })
          : t(`forms.${form}`, { ns, defaultValue: form }),
      policy: (policy: string) => t(`policies.${policy}`, { ns, defaultValue: policy }),
    };
  };
}

export function InstrumentIcon({ instrument }: { instrument: string }) {
  const Icon = pluginFor(instrument)?.Icon ?? Shapes;
  return (
    <span aria-hidden className={styles.icon}>
      <Icon />
    </span>
  );
}

export function formsForAge({ forms }: Instrument, age: number): string[] {
  return forms
    .filter((form) => (form.min_age ?? 0) <= age && age <= (form.max_age ?? age))
    .map(({ name }) => name);
}
