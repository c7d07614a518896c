import { useEffect, useLayoutEffect, useRef, useState, type CSSProperties } from "react";
import { useTranslation } from "react-i18next";

import { onContact, timeOf } from "../../runner/press";
import type { Gesture } from "../../runner/session/types";
import type { ItemViewProps } from "../plugin";
import { describePeg } from "./describe";
import { BEAD, HEIGHT, pegX, placesOf, WIDTH } from "./geometry";
import { endingOf, PEGS, tap, type Peg, type TapResult } from "./rules";
import { Table } from "./Table";
import styles from "./Table.module.css";

const FEEDBACK_MS = { solved: 1800, out_of_moves: 2600, too_many_violations: 3600 };
/** A finger that bounces on one peg would undo its own lift, or break a rule by accident. */
const BOUNCE_MS = 250;
const COLUMN = pegX(1) - pegX(0);

export function Problem({ item, active, elapsedAt, send, answer, dismiss }: ItemViewProps) {
  const { t } = useTranslation("tower");
  const [play, setPlay] = useState<TapResult>(() => {
    if (!item.tower) throw new Error(`Item ${item.id} holds no tower.`);
    return { problem: item.tower, lifted: null };
  });
  const firstTouch = useRef<number>(null);
  const lastTap = useRef<{ peg: Peg; time: number }>(null);
  const ending = endingOf(play.problem);

  function touch(peg: Peg, height: number | undefined, gesture: Gesture) {
    const bounced = lastTap.current?.peg === peg && gesture.time - lastTap.current.time < BOUNCE_MS;
    if (!active || ending || bounced) return;
    lastTap.current = { peg, time: gesture.time };
    const next = tap(play, peg, height);
    if (next.lifted !== null || next.move) firstTouch.current ??= elapsedAt(gesture.time);
    setPlay(next);
    if (!next.move) return;
    const move = { ...next.move, first_touch_ms: firstTouch.current };
    (endingOf(next.problem) ? answer : send)({ move }, gesture);
  }

  function onKey(event: KeyboardEvent) {
    const { key, repeat, ctrlKey, metaKey } = event;
    const peg = PEGS.find((index) => key === String(index + 1));
    if (peg === undefined || repeat || ctrlKey || metaKey) return;
    touch(peg, undefined, { time: timeOf(event), input: "keyboard" });
  }

  useLayoutEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  useEffect(() => {
    if (!ending || !active) return;
    const timer = setTimeout(dismiss, FEEDBACK_MS[ending]);
    return () => clearTimeout(timer);
  }, [ending, active, dismiss]);

  return (
    <Table {...play}>
      {PEGS.map((peg) => (
        <button
          key={peg}
          type="button"
          className={styles.target}
          style={area(pegX(peg), HEIGHT / 2, COLUMN, HEIGHT)}
          aria-label={describePeg(t, play.problem.current, peg)}
          aria-keyshortcuts={String(peg + 1)}
          aria-pressed={play.lifted === peg}
          {...onContact((gesture) => touch(peg, undefined, gesture))}
        />
      ))}
      {placesOf(play.problem.current, play.lifted).map(({ bead, peg, height, x, y }) => (
        <button
          key={bead}
          type="button"
          tabIndex={-1}
          className={styles.target}
          style={area(x, y, BEAD.width, BEAD.height)}
          aria-label={t(`bead.${bead}`)}
          {...onContact((gesture) => touch(peg, height, gesture))}
        />
      ))}
    </Table>
  );
}

/** A box around a point of the board's drawing. */
function area(x: number, y: number, width: number, height: number): CSSProperties {
  return {
    left: `${(100 * (x - width / 2)) / WIDTH}%`,
    top: `${(100 * (y - height / 2)) / HEIGHT}%`,
    width: `${(100 * width) / WIDTH}%`,
    height: `${(100 * height) / HEIGHT}%`,
  };
}
