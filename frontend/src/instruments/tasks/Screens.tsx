import { Play, RotateCw } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { now, onContact } from "../../runner/press";
import { Notice } from "../../runner/screens/Notices";
import { Button } from "../../ui/Button";
import type { ItemViewProps } from "../plugin";
import { Drawing } from "./Field";
import { measureScreen, screenClock, type ScreenTiming } from "./frames";
import type { Block, Task } from "./task";
import styles from "./Tasks.module.css";

/** The server flags a session at the same two limits. */
const SLOWEST_FRAME_MS = 21;
const MOST_LATE_FRAMES = 0.1;
/** Below this, the largest array of shapes has targets under 48 px. */
const SHORTEST_SIDE_PX = 300;

function Card({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className={styles.card}>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

function faultOf({ frame_ms, late_share }: ScreenTiming) {
  if (frame_ms > SLOWEST_FRAME_MS) return "slow";
  if (late_share > MOST_LATE_FRAMES) return "unsteady";
  return Math.min(innerWidth, innerHeight) < SHORTEST_SIDE_PX ? "small" : null;
}

/** Measures the screen, and goes on by itself unless something is wrong. */
export function DeviceCheck({ active, answer, dismiss }: ItemViewProps) {
  const { t } = useTranslation("tasks");
  const [timing, setTiming] = useState<ScreenTiming | null>(null);
  const [accepted, setAccepted] = useState(false);
  const fault = timing && faultOf(timing);

  useEffect(() => {
    if (active && !timing) return measureScreen(screenClock, setTiming);
  }, [active, timing]);

  useEffect(() => {
    if (!active || !timing || (fault && !accepted)) return;
    answer({ device: { ...timing, width: innerWidth, height: innerHeight } }, now());
    dismiss();
  }, [active, timing, fault, accepted, answer, dismiss]);

  if (!fault) return <Card title={t("check.running")} />;
  return (
    <Card title={t("check.failed")}>
      <p role="alert">{t(`check.${fault}`, { rate: Math.round(1000 / timing.frame_ms) })}</p>
      <Button size="large" className={styles.go} onPress={() => setTiming(null)}>
        <RotateCw /> {t("check.again")}
      </Button>
      <Button size="large" className={styles.other} onPress={() => setAccepted(true)}>
        {t("check.anyway")}
      </Button>
    </Card>
  );
}

interface ReadyProps {
  task: Task;
  block: Block;
  view: ItemViewProps;
  onStart: () => void;
}

export function Ready({ task, block, view: { item, active }, onStart }: ReadyProps) {
  const { t } = useTranslation([task.name, "tasks"]);
  const count = block.back ?? block.responses;

  useEffect(() => {
    function onKey({ code, repeat, target }: KeyboardEvent) {
      const starts = code === "Space" || code === "Enter";
      if (active && starts && !repeat && !(target instanceof HTMLButtonElement)) onStart();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [active, onStart]);

  return (
    <Card title={t(`tasks:ready.${item.phase}`)}>
      <p className={styles.rule}>{t(`rule`, { count })}</p>
      {block.instructions && <p className={styles.own}>{block.instructions}</p>}
      {task.Reminder && (
        <div className={styles.reminder}>
          <Drawing>
            <task.Reminder block={block} />
          </Drawing>
        </div>
      )}
      <p className={styles.keys}>{t(`keys`)}</p>
      <Button size="large" className={styles.go} onPress={onStart}>
        <Play /> {t("tasks:ready.go")}
      </Button>
      {block.progress > 0 && <progress value={block.progress} aria-label={t("tasks:progress")} />}
    </Card>
  );
}

export function Pleasantness({ item, active, answer, dismiss }: ItemViewProps) {
  const { t } = useTranslation("tasks");
  const [chosen, setChosen] = useState<number | null>(null);
  const points = item.pleasantness?.points ?? 0;

  useEffect(() => {
    function onKey({ key }: KeyboardEvent) {
      if (active && +key >= 1 && +key <= points) setChosen(+key - 1);
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [active, points]);

  function finish(choice?: number) {
    // With no kind of input: a result lists those that the task itself was done with.
    answer(choice === undefined ? { proceed: true } : { choice }, now());
    dismiss();
  }

  return (
    <Notice title={t("rating.question")} text={t("rating.how")} mood="glad">
      <div className={styles.scale} role="group" aria-label={t("rating.question")}>
        {Array.from({ length: points }, (_, choice) => (
          <button
            key={choice}
            type="button"
            aria-pressed={chosen === choice}
            {...onContact(() => setChosen(choice))}
          >
            {choice + 1}
          </button>
        ))}
        <span>{t("rating.lowest")}</span>
        <span>{t("rating.highest")}</span>
      </div>
      <div className={styles.actions}>
        <Button size="large" onPress={() => finish()}>
          {t("rating.decline")}
        </Button>
        <Button
          size="large"
          variant="primary"
          isDisabled={chosen === null}
          onPress={() => finish(chosen ?? undefined)}
        >
          {t("rating.done")}
        </Button>
      </div>
    </Notice>
  );
}
