import { useTranslation } from "react-i18next";

import { Badge, type Tone } from "../../../ui/Notice";
import { useDates } from "../../shell/dates";
import type { Study, Visit } from "../records";
import styles from "../studies.module.css";

export const STATES = ["due", "partial", "done", "upcoming", "missed", "withdrawn"] as const;

const TONES: Partial<Record<Visit["state"], Tone>> = {
  due: "note",
  partial: "caution",
  done: "success",
  missed: "danger",
};

/** Nothing is due while a study's links do not work. */
const isOnHold = (study: Study, state: Visit["state"]) => study.archived && state === "due";

export function useStateName(study: Study) {
  const { t } = useTranslation("studies");
  return (state: Visit["state"]) => t(isOnHold(study, state) ? "onHold" : `states.${state}`);
}

export function VisitState({ study, visit }: { study: Study; visit: Visit }) {
  const { t } = useTranslation("studies");
  const { day } = useDates();
  const stateName = useStateName(study);
  const { state, opens_at, closes_at } = visit;
  const isOver = new Date(closes_at) < new Date();
  const until = study.archived ? "grid.archived" : "grid.until";
  const end = t(isOver ? "grid.closed" : until, { day: day(closes_at) });
  const details: Partial<Record<Visit["state"], string>> = {
    due: end,
    missed: end,
    partial: `${visit.tasks_ended}/${visit.task_count} · ${end}`,
    upcoming: opens_at ? t("grid.from", { day: day(opens_at) }) : t("grid.afterFirst"),
  };
  return (
    <div>
      <Badge tone={isOnHold(study, state) ? undefined : TONES[state]}>{stateName(state)}</Badge>
      <span className={styles.detail}>{details[state]}</span>
    </div>
  );
}
