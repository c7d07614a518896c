import i18next from "i18next";
import { lazy, Suspense, useSyncExternalStore } from "react";

import { startTranslations } from "../i18n";
import { examinerLanguage } from "../i18n/examinerLanguage";
import { pickLanguage } from "../i18n/languages";
import { sendNotes } from "./console/notes";
import { present } from "./presentation";
import styles from "./Runner.module.css";
import { NoLink } from "./screens/Notices";
import { Session } from "./Session";
import { Run } from "./session/run";
import { connect } from "./session/server";
import { takeTicket, type Ticket } from "./session/ticket";

const PlanDoor = lazy(() => import("../instruments/training/PlanDoor"));
const SittingDoor = lazy(() => import("./sitting/SittingDoor"));

const link = new URLSearchParams(location.hash.slice(1));
const translated = startTranslations(pickLanguage([link.get("lang"), ...navigator.languages]));
const plan = link.get("plan");
const isDoor = plan !== null || link.has("sitting");
const ticket = isDoor ? null : takeTicket();
const run = ticket && start(ticket);

void sendNotes(ticket);
addEventListener("online", () => void sendNotes(ticket));
// Another session's link, pasted over this one, changes only the fragment.
addEventListener("hashchange", () => location.reload());
// A page that Back or Forward brings out of the browser's cache has given up its storage.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

function start(ticket: Ticket): Run {
  const server = connect(ticket, (reachable) => started.setReachable(reachable));
  const started = new Run(ticket.session, server, async ({ language, presentation }) => {
    present(presentation);
    await translated;
    await i18next.changeLanguage(language);
    // Fetched now, so that the examiner's menu opens without a network.
    await i18next.loadLanguages(examinerLanguage() ?? language);
  });
  void started.open();
  return started;
}

function Running({ run, ticket }: { run: Run; ticket: Ticket }) {
  const state = useSyncExternalStore(run.subscribe, run.snapshot);
  return <Session run={run} state={state} ticket={ticket} />;
}

export default function Runner() {
  return (
    // A long press must not bring up the browser's own menu.
    <main
      className={styles.runner}
      onContextMenu={(event) => event.preventDefault()}
      onPointerDownCapture={({ currentTarget, pointerType }) =>
        currentTarget.toggleAttribute("data-touched", pointerType !== "mouse")
      }
      onKeyDownCapture={({ currentTarget }) => currentTarget.removeAttribute("data-touched")}
    >
      <Suspense>{plan && <PlanDoor plan={plan} token={link.get("token") ?? ""} />}</Suspense>
      <Suspense>{link.has("sitting") && <SittingDoor link={link} />}</Suspense>
      {!isDoor && (run && ticket ? <Running run={run} ticket={ticket} /> : <NoLink />)}
    </main>
  );
}
