import { useEffect, useRef } from "react";

import { now } from "../press";
import type { Run, RunState } from "../session/run";
import type { Ticket } from "../session/ticket";
import { apiFor } from "../session/token";
import { sendNotes } from "./notes";
import { obey, screenOf } from "./screen";

const WATCHED_MS = 350;
/** With no console open, the wait doubles up to this. */
const UNWATCHED_MS = 4000;

/** Tells an examiner's console what is on screen, and takes its commands. */
export function useConsole(run: Run, state: RunState, ticket: Ticket, isVisible: boolean): void {
  // A test that began offline has no token.
  const hasExaminer = ticket.token !== "" && !(ticket.pupil || ticket.visit || ticket.door);
  const isOn = hasExaminer && state.session?.status === "running" && !state.halt;
  const visible = useRef(isVisible);
  visible.current = isVisible;

  useEffect(() => {
    if (!isOn) return;
    const client = apiFor(ticket.token);
    let timer: number | undefined;
    let isOver = false;
    let obeyed = "";

    async function report(waited: number) {
      const reply = await client
        .PUT("/api/v1/sessions/{session_id}/screen", {
          params: { path: { session_id: ticket.session } },
          body: screenOf(run.snapshot(), visible.current),
          signal: AbortSignal.timeout(UNWATCHED_MS),
        })
        .catch(() => undefined);
      if (isOver) return;
      const { status, watched, command } = reply?.data ?? {};
      if (status && status !== "running") run.look();
      if (status) void sendNotes(ticket);
      if (command && command.id !== obeyed) obey(run, command, now());
      obeyed = command?.id ?? obeyed;
      const wait = watched ? WATCHED_MS : Math.min(2 * waited, UNWATCHED_MS);
      timer = window.setTimeout(() => void report(wait), wait);
    }

    void report(WATCHED_MS);
    return () => {
      isOver = true;
      clearTimeout(timer);
    };
  }, [run, ticket, isOn]);
}
