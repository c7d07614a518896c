import { useSuspenseQuery } from "@tanstack/react-query";
import { ArrowUp, Plus, SlidersHorizontal, X } from "lucide-react";
import { type ReactNode, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { SelectField } from "../../ui/Field";
import { Row } from "../../ui/Layout";
import { Switch } from "../../ui/Switch";
import { areEqual } from "../../ui/useFields";
import { pluginFor } from "../instrumentPlugin";
import { type Instrument, instrumentsQuery, useInstrumentTexts } from "../sessions/instruments";
import { RespondentField } from "../sessions/Respondent";
import styles from "./BatteryEditor.module.css";
import { batteriesQuery } from "./records";
import { TaskDesign } from "./TaskDesign";

type Task = Schemas["BatteryTask"];

const MAX_TASKS = 12;

function policiesOf({ policies, family }: Instrument, forStudy: boolean): string[] {
  const hasBothForms =
    family !== "questionnaire" && policies.includes("fixed") && policies.includes("adaptive");
  return forStudy && hasBothForms ? ["counterbalanced", ...policies] : policies;
}

function withPolicy(task: Task, policy: string): Task {
  const allowed = pluginFor(task.instrument)?.optionsUnder?.(policy, task.options ?? {});
  return { ...task, policy, options: allowed ?? task.options };
}

/** Rows keep their places and swap their contents, so the focus must follow the task that moved. */
function focusRowAbove(button: Element) {
  const above = button.closest(`.${styles.task}`)?.previousElementSibling;
  (
    above?.querySelector<HTMLElement>("[data-earlier]:enabled") ?? above?.querySelector("select")
  )?.focus();
}

interface Props {
  tasks: Task[];
  onChange: (tasks: Task[]) => void;
  /** A study can counterbalance a task's forms, and calls its tests tasks. */
  forStudy?: boolean;
  /** Offers the saved batteries, and tells which one replaced the list. */
  onSaved?: (battery: Schemas["SavedBattery"]) => void;
  /** More buttons, beside the one that adds a task. */
  children?: ReactNode;
}

export function BatteryEditor({ tasks, onChange, forStudy = false, onSaved, children }: Props) {
  const namespace = forStudy ? "studies" : "batteries";
  const { t } = useTranslation([namespace, "batteries"]);
  const offered = useSuspenseQuery(instrumentsQuery).data;
  const find = (wanted: string) => offered.find(({ name }) => name === wanted);
  const usable = useSuspenseQuery(batteriesQuery).data.filter(({ tests }) =>
    tests.every(({ instrument }) => find(instrument)),
  );
  const newTask = (of: Instrument): Task => ({
    instrument: of.name,
    policy: policiesOf(of, forStudy)[0],
  });
  const textsOf = useInstrumentTexts(offered.map(({ name }) => name));
  const [optionsOf, setOptionsOf] = useState<number>();
  const unused = offered.find(({ name }) => !tasks.some((task) => task.instrument === name));
  const toAdd = unused ?? offered[0];

  function row(task: Task, place: number) {
    const named = (wanted: string) => find(wanted) as Instrument;
    // A saved battery's quiz may since have been archived.
    const instrument = find(task.instrument) ?? { ...named(offered[0]?.name ?? ""), policies: [] };
    const texts = textsOf(task.instrument);
    const number = place + 1;
    const change = (changed: Task) => onChange(tasks.with(place, changed));
    const others = tasks.toSpliced(place, 1);
    return (
      <div key={place} className={styles.task}>
        <SelectField
          label={t("battery.task", { number })}
          options={[
            ...offered.map(({ name }) => ({ value: name, label: textsOf(name).name })),
            ...(find(task.instrument)
              ? []
              : [{ value: task.instrument, label: t("batteries:gone") }]),
          ]}
          value={task.instrument}
          onChange={(name) => change(newTask(named(name)))}
        />
        <SelectField
          label={t("battery.form", { number })}
          options={policiesOf(instrument, forStudy).map((value) => ({
            value,
            label:
              value === "counterbalanced"
                ? t("studies:battery.counterbalanced")
                : texts.policy(value),
          }))}
          value={task.policy ?? instrument.policies[0] ?? ""}
          onChange={(policy) => change(withPolicy(task, policy))}
        />
        <Row>
          <Button
            size="icon"
            aria-label={t("battery.options", { number })}
            onPress={() => setOptionsOf(place)}
          >
            <SlidersHorizontal />
          </Button>
          <Button
            size="icon"
            aria-label={t("battery.earlier", { number })}
            isDisabled={place === 0}
            data-earlier
            onPress={({ target, pointerType }) => {
              onChange(others.toSpliced(place - 1, 0, task));
              if (pointerType === "keyboard") focusRowAbove(target);
            }}
          >
            <ArrowUp />
          </Button>
          <Button
            size="icon"
            aria-label={t("battery.remove", { number })}
            isDisabled={others.length === 0}
            onPress={() => onChange(others)}
          >
            <X />
          </Button>
        </Row>
        {optionsOf === place && (
          <Dialog title={texts.name} onClose={() => setOptionsOf(undefined)}>
            <TaskOptions task={task} instrument={instrument} onChange={change} />
            {forStudy && instrument.family === "task" && (
              <Suspense>
                <TaskDesign task={task} onChange={change} />
              </Suspense>
            )}
            <DialogActions>
              <Button onPress={() => setOptionsOf(undefined)}>{t("common:close")}</Button>
            </DialogActions>
          </Dialog>
        )}
      </div>
    );
  }

  return (
    <>
      {onSaved && usable.length > 0 && (
        <SelectField
          label={t("batteries:useSaved")}
          options={[
            { value: "", label: t("batteries:ownList") },
            ...usable.map(({ id, name }) => ({ value: id, label: name })),
          ]}
          value={usable.find(({ tests }) => areEqual(tests, tasks))?.id ?? ""}
          onChange={(chosen) => usable.filter(({ id }) => id === chosen).forEach(onSaved)}
        />
      )}
      {tasks.map(row)}
      <Row>
        <Button
          isDisabled={tasks.length === MAX_TASKS}
          onPress={() => toAdd && onChange([...tasks, newTask(toAdd)])}
        >
          <Plus />
          {t("battery.add")}
        </Button>
        {children}
      </Row>
    </>
  );
}

interface OptionsProps {
  task: Task;
  instrument: Instrument;
  onChange: (task: Task) => void;
}

export function TaskOptions({ task, instrument, onChange }: OptionsProps) {
  const { t } = useTranslation("batteries");
  const texts = useInstrumentTexts([instrument.name])(instrument.name);
  const Options = pluginFor(instrument.name)?.StartOptions;
  const forms = instrument.forms.map(({ name }) => ({ value: name, label: texts.form(name) }));
  return (
    <Suspense>
      {instrument.family !== "questionnaire" && (
        <Switch
          label={t("battery.tutorial")}
          isSelected={task.tutorial ?? true}
          onChange={(tutorial) => onChange({ ...task, tutorial })}
        />
      )}
      <RespondentField
        instrument={instrument}
        value={task.options ?? {}}
        onChange={(options) => onChange({ ...task, options })}
      />
      {forms.length > 1 && (
        <SelectField
          label={t("battery.ageForm")}
          options={[{ value: "", label: t("battery.byAge") }, ...forms]}
          value={task.form ?? ""}
          onChange={(form) => onChange({ ...task, form: form || null })}
        />
      )}
      {Options && (
        <Options
          value={task.options ?? {}}
          policy={task.policy ?? instrument.policies[0] ?? ""}
          onChange={(options) => onChange({ ...task, options })}
        />
      )}
    </Suspense>
  );
}
