import { lazy, Suspense } from "react";

import { TESTS } from "../tablet/addresses";
import { isInUse } from "../tablet/inUse";
import { sendNotes } from "./console/notes";
import styles from "./Runner.module.css";
import { Running, startRun } from "./Running";
import { NoLink } from "./screens/Notices";
import { takeTicket, type Ticket } from "./session/ticket";

const PlanDoor = lazy(() => import("../instruments/training/PlanDoor"));
const LinkedDoor = lazy(() => import("./sitting/LinkedDoor"));
const OfflineTests = lazy(() => import("../tablet/OfflineTests"));

const link = new URLSearchParams(location.hash.slice(1));
const plan = link.get("plan");
const isOffline = location.pathname === TESTS;
const isDoor = plan !== null || link.has("sitting") || isOffline;
const ticket = isDoor ? null : takeTicket();
const run = ticket && start(ticket);

void sendNotes(ticket);
addEventListener("online", () => void sendNotes(ticket));
// Another session's link, pasted over this one, changes only the fragment.
addEventListener("hashchange", () => location.reload());
// A page that Back or Forward brings out of the browser's cache has given up its storage.
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

function start(ticket: Ticket) {
  if (!isInUse()) return startRun(ticket);
  return startRun(ticket, async (listener) =>
    (await import("../tablet/standIn")).standingBy(ticket, listener),
  );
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
      <Suspense>{link.has("sitting") && <LinkedDoor link={link} />}</Suspense>
      <Suspense>{isOffline && <OfflineTests />}</Suspense>
      {!isDoor && (run && ticket ? <Running run={run} ticket={ticket} /> : <NoLink />)}
    </main>
  );
}
