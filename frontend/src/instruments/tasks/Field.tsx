import { Check, Hourglass, X } from "lucide-react";
import type { CSSProperties, KeyboardEvent, ReactNode, Ref } from "react";
import { useTranslation } from "react-i18next";

import { onContact } from "../../runner/press";
import type { Gesture } from "../../runner/session/types";
import { classes } from "../../ui/classes";
import type { Feedback, Task } from "./task";
import styles from "./Tasks.module.css";

interface FieldProps {
  task: Task;
  responses: number;
  /** Without it, the pads are only a picture. */
  onRespond?: (response: number, gesture: Gesture) => void;
  pressed?: number;
  ref?: Ref<HTMLDivElement>;
  children: ReactNode;
}

/** The black screen: a square for the stimuli, and the pads that answer. */
export function Field({ task, responses, onRespond, pressed, ref, children }: FieldProps) {
  const { t } = useTranslation([task.name, "tasks"]);
  const faces = Array.isArray(task.pads) ? task.pads : null;
  const places = Array.isArray(task.pads) ? [] : task.pads(responses);
  const columns = places.filter(({ y }) => y === places[0]?.y).length;
  const byFocus = task.keys.length === 0;

  function moveFocus({ key, currentTarget }: KeyboardEvent, from: number) {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
    if (step && byFocus) {
      currentTarget.parentElement?.querySelector<HTMLElement>(padAt(from + step))?.focus();
    }
  }

  const pads = Array.from({ length: responses }, (_, response) => {
    const place = places[response];
    const label = t([`responses.${response}`, "tasks:place"], { number: response + 1 });
    return (
      <button
        key={response}
        type="button"
        className={classes(styles.pad, place && styles.over, byFocus && styles.byFocus)}
        style={place && { left: `${place.x}%`, top: `${place.y}%`, width: `${place.size}%` }}
        aria-label={label}
        data-pad={response}
        data-pressed={pressed === response || undefined}
        onKeyDown={(event) => moveFocus(event, response)}
        {...onContact((gesture) => onRespond?.(response, gesture))}
      >
        {faces?.[response]}
      </button>
    );
  });

  return (
    <div ref={ref} className={styles.field} inert={!onRespond}>
      <div className={styles.room}>
        <div
          className={styles.square}
          style={{ "--magnification": task.magnification } as CSSProperties}
        >
          {children}
          {!faces && pads}
        </div>
      </div>
      {faces && <div className={styles.pads}>{pads}</div>}
    </div>
  );
}

export const padAt = (response: number) => `[data-pad="${response}"]`;

export function Drawing({ children }: { children: ReactNode }) {
  return (
    <svg className={styles.drawing} viewBox="0 0 100 100" aria-hidden>
      {children}
    </svg>
  );
}

export function Cross() {
  return <path d="M47 50h6M50 47v6" stroke="#fff" strokeWidth="0.7" />;
}

const SIGNS = { right: Check, wrong: X, missed: Hourglass };

export function Verdict({ feedback }: { feedback: Feedback }) {
  const { t } = useTranslation("tasks");
  const Sign = SIGNS[feedback];
  return (
    <p className={classes(styles.verdict, styles[feedback])}>
      <Sign /> {t(`feedback.${feedback}`)}
    </p>
  );
}
