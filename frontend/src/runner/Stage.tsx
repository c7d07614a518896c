import { useCallback, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ItemViewProps } from "../instruments/plugin";
import type { Instrument } from "../instruments/registry";
import { now } from "./press";
import styles from "./Runner.module.css";
import { PracticeReview } from "./screens/Notices";
import type { Run, Showing } from "./session/run";
import { Tutorial } from "./tutorial/Tutorial";
import { usePageVisible } from "./usePageVisible";

/** Shorter than anyone takes to see an item and answer it; longer than a double tap. */
const EARLY_TAP_MS = 400;

interface Props extends Pick<ItemViewProps, "latest" | "ticket"> {
  run: Run;
  instrument: Instrument;
  showing: Showing;
  paused: boolean;
  menuOpen: boolean;
}

/** Holds one item: runs its clock while it can be seen, and keeps early taps away from it. */
export function Stage({ run, instrument, showing, paused, menuOpen, latest, ticket }: Props) {
  const { t } = useTranslation("runner");
  const { item, clock, outcome } = showing;
  const pageVisible = usePageVisible();
  const inView = pageVisible && !paused;
  const timed = item.phase !== "instructions" && item.kind !== "practice_review";
  const interrupted = timed && showing.stage === "open" && !paused && !pageVisible;
  const [guarded, setGuarded] = useState(true);
  const element = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!inView) return;
    // The first frame paints the item, so it is on the glass when the second begins.
    let frame = requestAnimationFrame(() => {
      frame = requestAnimationFrame((painted) => run.appeared(painted));
    });
    const guard = setTimeout(() => setGuarded(false), EARLY_TAP_MS);
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(guard);
      clock.hold(performance.now());
      setGuarded(true);
    };
  }, [run, clock, inView]);

  useEffect(() => {
    if (interrupted) run.control({ event: "interruption" }, now());
  }, [run, interrupted]);

  useEffect(() => {
    if (!guarded) element.current?.focus({ preventScroll: true });
  }, [guarded]);

  const view: ItemViewProps = {
    item,
    latest,
    ticket,
    outcome,
    answered: showing.stage === "answered",
    refusal: showing.refusal,
    active: inView && !guarded && !menuOpen,
    elapsedAt: (time) => clock.elapsedAt(time),
    send: useCallback<ItemViewProps["send"]>((action, gesture) => run.send(action, gesture), [run]),
    draft: (action, gesture) => run.draft(action, gesture),
    answer: (action, gesture) => run.answer(action, gesture),
    dismiss: useCallback(() => run.dismiss(), [run]),
  };

  // A paused item is hidden but stays mounted, since it may hold moves that are not yet sent.
  return (
    <div ref={element} className={styles.stage} hidden={paused} inert={guarded} tabIndex={-1}>
      {timed && <h1 className={styles.unseen}>{t(`phase.${item.phase}`)}</h1>}
      <Content instrument={instrument} view={view} />
    </div>
  );
}

function Content({ instrument, view }: { instrument: Instrument; view: ItemViewProps }) {
  const { kind } = view.item;
  if (kind === "instructions") return <Tutorial instrument={instrument} {...view} />;
  if (kind === "practice_review") return <PracticeReview />;
  const View = instrument.views[kind];
  if (!View) throw new Error(`${instrument.name} has no view for items of kind ${kind}.`);
  return <View {...view} />;
}
