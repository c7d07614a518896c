import { Timer } from "lucide-react";
import { useCallback, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { now } from "../../runner/press";
import type { ItemViewProps } from "../plugin";
import { clockFace } from "./clockFace";
import styles from "./Question.module.css";

const LAST_SECONDS = 30;
/** The server moves the deadline after an outage, which this device may not have noticed. */
const CHECK_EVERY_MS = 60_000;
const LAST_CHECK_MS = 5000;
const TICK_MS = 250;
const CLOCKS_APART_MS = 2000;

interface Props extends ItemViewProps {
  /** Gives the answer that is picked but not confirmed. False if there is none. */
  handIn: () => boolean;
}

/** Counts down from the server's last word. Only the server decides that time is up. */
export function TimeLeft({ latest, active, answered, send, handIn }: Props) {
  const left = latest.item?.quiz?.time_left_ms;
  const timed = left != null;
  const deadline = timed ? latest.heardAt + left : null;
  const checkTime = useCallback(() => send({ check_time: true }, now()), [send]);
  const latestHandIn = useRef(handIn);
  useEffect(() => {
    latestHandIn.current = handIn;
  });

  // That word may be old: the link waited unopened, a reply was repeated, or the server was down.
  useEffect(() => {
    if (timed && active && latest.reachable) checkTime();
  }, [timed, active, latest.reachable, checkTime]);

  useEffect(() => {
    if (deadline === null || answered) return;
    const remaining = deadline - performance.now();
    const untilCheck = Math.min(remaining - LAST_CHECK_MS, CHECK_EVERY_MS);
    const timers = [setTimeout(() => latestHandIn.current() || checkTime(), remaining)];
    if (untilCheck > LAST_CHECK_MS / 2) timers.push(setTimeout(checkTime, untilCheck));
    return () => timers.forEach(clearTimeout);
  }, [deadline, answered, checkTime]);

  return deadline !== null && <Countdown deadline={deadline} onDoubt={checkTime} />;
}

/** By the page's own clock, which nobody can set. It may stop while the device sleeps. */
function Countdown({ deadline, onDoubt }: { deadline: number; onDoubt: () => void }) {
  const { t } = useTranslation("quiz");
  const [time, setTime] = useState(() => performance.now());
  useEffect(() => {
    let offset = Date.now() - performance.now();
    const timer = setInterval(() => {
      const before = offset;
      offset = Date.now() - performance.now();
      if (offset - before > CLOCKS_APART_MS) onDoubt();
      setTime(performance.now());
    }, TICK_MS);
    return () => clearInterval(timer);
  }, [onDoubt]);
  const seconds = (deadline - time) / 1000;
  return (
    <span
      role="timer"
      aria-label={t("timeLeft")}
      className={styles.timer}
      data-low={seconds < LAST_SECONDS || undefined}
    >
      <Timer />
      {clockFace(seconds)}
    </span>
  );
}
