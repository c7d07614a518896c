import { keepPreviousData, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Checkboxes } from "../../ui/Checkboxes";
import { Disclosure } from "../../ui/Disclosure";
import { WholeNumberField } from "../../ui/Field";
import { Columns, Hint } from "../../ui/Layout";
import { LongTextField } from "../../ui/LongTextField";
import { Notice } from "../../ui/Notice";
import { areEqual } from "../../ui/useFields";
import { useSettled } from "../../ui/useSettled";
import { api } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";

type Task = Schemas["BatteryTask"];
type Chosen = Partial<Schemas["TaskDesign"] & { instructions: string }>;

const forecastOf = (json: string) => ({
  queryKey: ["task-preview", json],
  queryFn: () =>
    unwrap(api.POST("/api/v1/studies/task-preview", { body: JSON.parse(json) as Task })),
  staleTime: Infinity,
});

export function TaskDesign({ task, onChange }: { task: Task; onChange: (task: Task) => void }) {
  const { t } = useTranslation("task-design");
  const { usual, offered_levels } = useSuspenseQuery(
    forecastOf(JSON.stringify({ instrument: task.instrument })),
  ).data;
  const { data, error } = useQuery({
    ...forecastOf(useSettled(JSON.stringify(task))),
    placeholderData: keepPreviousData,
  });
  const chosen = (task.options ?? {}) as Chosen;
  const set = (changes: Chosen) => onChange({ ...task, options: { ...chosen, ...changes } });
  const number = (
    label: string,
    usually: number,
    value: number | null | undefined,
    change: (value?: number) => void,
    min: number,
    max: number,
  ) => (
    <WholeNumberField
      key={label}
      label={label}
      hint={t("usually", { usually })}
      value={String(value ?? "")}
      onChange={(typed) => change(typed ? Number(typed) : undefined)}
      min={min}
      max={max}
    />
  );
  const setDuration = (name: string) => (ms?: number) => {
    const others = Object.entries(chosen.durations_ms ?? {}).filter(([other]) => other !== name);
    set({ durations_ms: Object.fromEntries(ms === undefined ? others : [...others, [name, ms]]) });
  };
  return (
    <>
      <Disclosure title={t("title")}>
        <Columns>
          {number(t("rounds"), usual.rounds, chosen.rounds, (rounds) => set({ rounds }), 1, 50)}
          {usual.block_trials &&
            number(
              t("blockTrials"),
              usual.block_trials,
              chosen.block_trials,
              (block_trials) => set({ block_trials }),
              4,
              100,
            )}
          {Object.entries(usual.durations_ms).map(([name, ms]) =>
            number(
              t(`displays.${name}`),
              ms,
              chosen.durations_ms?.[name],
              setDuration(name),
              100,
              30_000,
            ),
          )}
        </Columns>
        <Checkboxes
          label={t(`levels.${task.instrument}`, { defaultValue: t("levels.load") })}
          choices={offered_levels
            .filter(
              (level) =>
                offered_levels.length < 20 || level % 50 === 0 || chosen.levels?.includes(level),
            )
            .map((value) => ({ value, label: String(value) }))}
          value={chosen.levels ?? usual.levels}
          onChange={(levels) =>
            set({ levels: areEqual(levels, usual.levels) ? undefined : levels })
          }
          needsOne
        />
        <LongTextField
          label={t("instructions")}
          hint={t("instructionsHint")}
          value={chosen.instructions ?? ""}
          onChange={(instructions) => set({ instructions })}
          maxLength={1000}
          rows={3}
        />
      </Disclosure>
      <ErrorNotice error={error} />
      {data && !error && (
        <div role="status">
          <p>
            {t("forecast", {
              trials: data.trials,
              minutes: data.minutes,
              error: data.standard_error,
            })}
          </p>
          <Hint>{t("simulated")}</Hint>
          {data.extrapolated_levels.length > 0 && (
            <Notice>{t("extrapolated", { levels: data.extrapolated_levels.join(", ") })}</Notice>
          )}
          {data.own_scale.length > 0 && (
            <Notice tone="caution">
              {t("ownScale", {
                changes: data.own_scale.map((name) => t(`changes.${name}`)).join(", "),
              })}
            </Notice>
          )}
        </div>
      )}
    </>
  );
}
