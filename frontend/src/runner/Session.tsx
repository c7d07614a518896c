import { type ComponentProps, lazy, Suspense, use, useEffect, useState } from "react";

import { isBank, isQuiz } from "../instruments/quiz/name";
import { loadInstrument } from "../instruments/registry";
import { HOME } from "../tablet/addresses";
import { useConsole } from "./console/useConsole";
import { ExaminerMenu } from "./menu/ExaminerMenu";
import { HoldButton } from "./menu/HoldButton";
import styles from "./Runner.module.css";
import { BackToClass, BackToPlan, Closing, Gate, Halted, Paused, Waiting } from "./screens/Notices";
import { QuestionnaireOffer } from "./screens/QuestionnaireOffer";
import { ShowFailure } from "./screens/ShowFailure";
import {
  BackToVisit,
  GoOnAlone,
  leaveForVisit,
  OnToSitting,
  OnToVisit,
  Onward,
} from "./screens/Visit";
import { isTimedBlock, type Run, type RunState } from "./session/run";
import { standIns } from "./session/server";
import { forgetTicket, type Ticket } from "./session/ticket";
import { Stage } from "./Stage";
import { usePageVisible } from "./usePageVisible";
import { useWakeLock } from "./useWakeLock";

const QuizEnding = lazy(() => import("../instruments/quiz/result/Ending"));

/** How soon a stop from the examiner's own screen is noticed, when no step is being sent. */
const LOOK_EVERY_MS = { waiting: 3000, working: 15_000 };

interface Props {
  run: Run;
  state: RunState;
  ticket: Ticket;
  /** To the door of a sitting that is given in this same page. */
  onward?: () => void;
}

/** Chooses the one thing that is on screen. */
export function Session({ run, state, ticket, onward }: Props) {
  const { session, showing, paused, saved, reachable, halt } = state;
  const [menuWanted, setMenuOpen] = useState(false);
  const menuOpen = menuWanted && session?.status === "running";
  const dismissed = showing?.stage === "dismissed";
  const pageVisible = usePageVisible();
  useWakeLock(showing !== null);
  useConsole(run, state, ticket, pageVisible);

  // An item that came up behind the menu would take a skip meant for the one before.
  useEffect(() => {
    if (dismissed && saved && pageVisible && !menuOpen) run.advance();
  }, [run, showing, dismissed, saved, pageVisible, menuOpen]);

  const awaitsExaminer = paused || showing?.item.kind === "practice_review";
  useEffect(() => {
    if (!saved || !pageVisible) return;
    const timer = setInterval(
      () => run.look(),
      LOOK_EVERY_MS[awaitsExaminer ? "waiting" : "working"],
    );
    return () => clearInterval(timer);
  }, [run, saved, pageVisible, awaitsExaminer]);

  const isLocal = () => standIns.get(ticket.session)?.isLocal() ?? false;
  const toRecords = (
    <HoldButton
      prominent
      leadsTo="report"
      onHeld={() => {
        forgetTicket(ticket);
        const report = `/sessions/${encodeURIComponent(ticket.report ?? ticket.session)}/report`;
        location.replace(isLocal() ? HOME : report);
      }}
    />
  );

  const wayOut = wayBack(ticket) ?? (!ticket.home && toRecords);
  if (halt) {
    return (
      <Halted reason={halt} unsent={!saved}>
        {halt === "expired" && wayOut}
      </Halted>
    );
  }
  if (!session || (!showing && (session.status === "running" || !saved))) {
    return <Waiting offline={!reachable} />;
  }
  // Banks and training have no examiner, unless one handed over this device or has paused it.
  const isTraining = session.instrument === "training";
  const isAlone = ticket.visit || ticket.home;
  const attended =
    !(isBank(session.instrument) || isTraining) || ticket.here || ticket.sitting || paused;
  if (!showing) {
    if (ticket.visit) return <OnToVisit />;
    if (onward) return <Onward go={onward} />;
    if (ticket.sitting) return <OnToSitting door={ticket.sitting} isLocal={isLocal()} />;
    const after = (
      <>
        <Suspense>{session.offer_questionnaire && <QuestionnaireOffer ticket={ticket} />}</Suspense>
        {(attended || wayBack(ticket)) && wayOut}
      </>
    );
    if (!isQuiz(session.instrument))
      return (
        <Closing here={ticket.here} recurs={isTraining}>
          {after}
        </Closing>
      );
    return (
      <ShowFailure>
        <Suspense fallback={<Waiting offline={false} />}>
          <QuizEnding ticket={ticket} tooLate={state.tooLate}>
            {after}
          </QuizEnding>
        </Suspense>
      </ShowFailure>
    );
  }

  const reviewing = showing.item.kind === "practice_review" && !dismissed;
  if (isAlone && (paused || (reviewing && !showing.gate))) {
    return <GoOnAlone run={run} paused={paused} />;
  }
  return (
    <>
      {isTimedBlock(showing.item) && <div className={styles.black} />}
      {paused && <Paused />}
      {dismissed && !paused && <Waiting offline={!reachable} />}
      <ShowFailure key={showing.key}>
        <Suspense fallback={!paused && <Waiting offline={false} />}>
          {!dismissed && (
            <Item
              run={run}
              instrument={session.instrument}
              showing={showing}
              latest={{ item: session.item ?? null, heardAt: state.heardAt, reachable }}
              ticket={ticket}
              paused={paused}
              menuOpen={menuOpen}
            />
          )}
        </Suspense>
      </ShowFailure>
      {ticket.visit && <HoldButton prominent={false} leadsTo="visit" onHeld={leaveForVisit} />}
      {attended && !isAlone && (
        <HoldButton
          prominent={paused || reviewing}
          leadsTo="menu"
          onHeld={() => setMenuOpen(true)}
        />
      )}
      {menuOpen && (
        <ExaminerMenu
          run={run}
          state={state}
          showing={showing}
          ticket={ticket}
          close={() => setMenuOpen(false)}
        />
      )}
    </>
  );
}

/** To where the ticket came from, if that was the test-taker's own page. */
function wayBack({ visit, pupil, door }: Ticket) {
  if (visit) return <BackToVisit />;
  if (pupil) return <BackToClass />;
  return door ? <BackToPlan door={door} /> : null;
}

type ItemProps = Omit<ComponentProps<typeof Stage>, "instrument"> & { instrument: string };

function Item({ instrument, ...props }: ItemProps) {
  const { run, showing, paused, ticket } = props;
  const loaded = use(loadInstrument(instrument, showing.item.kind));
  // A pupil has just pressed Start, and the quiz's time is already running.
  if (!showing.gate || ticket.pupil) return <Stage {...props} instrument={loaded} />;
  return !paused && <Gate kind={showing.gate} onStart={() => run.passGate()} />;
}
