import i18next from "i18next";
import { useSyncExternalStore } from "react";

import { examinerLanguage } from "../i18n/examinerLanguage";
import { present } from "./presentation";
import { Session } from "./Session";
import type { Halt } from "./session/outbox";
import { Run } from "./session/run";
import { connect, type Server, type StandIn, standIns } from "./session/server";
import type { Ticket } from "./session/ticket";
import { translated } from "./translated";

export interface Listener {
  reachable(reachable: boolean): void;
  halted(reason: Halt): void;
}

/** Without a stand-in, or if it fails to load, the server alone gives the test. */
export function startRun(
  ticket: Ticket,
  standIn?: (listener: Listener) => StandIn | Promise<StandIn>,
): Run {
  const listener: Listener = {
    reachable: (reachable) => run.setReachable(reachable),
    halted: (reason) => run.halt(reason),
  };
  const chosen = Promise.resolve(standIn?.(listener))
    .catch(() => undefined)
    .then((found) => {
      if (found) standIns.set(ticket.session, found);
      return found?.server ?? connect(ticket, listener.reachable);
    });
  const server: Server = {
    nextItem: async () => (await chosen).nextItem(),
    peek: async () => (await chosen).peek(),
    handOver: async (late) => (await chosen).handOver(late),
    submit: async (seq, step) => (await chosen).submit(seq, step),
  };
  const run = new Run(ticket.session, server, async ({ language, presentation }) => {
    present(presentation);
    await translated;
    await i18next.changeLanguage(language);
    // Fetched now, so that the examiner's menu opens without a network.
    await i18next.loadLanguages(examinerLanguage() ?? language);
  });
  void run.open();
  return run;
}

export function Running(props: { run: Run; ticket: Ticket; onward?: () => void }) {
  const state = useSyncExternalStore(props.run.subscribe, props.run.snapshot);
  return <Session {...props} state={state} />;
}
