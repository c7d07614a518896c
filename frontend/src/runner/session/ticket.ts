import { tokenIn } from "./token";

/** All that the test-taker's device holds: the right to take one session. */
export interface Ticket {
  session: string;
  token: string;
  /** The examiner handed over their own device. */
  here: boolean;
  /** It came from a pupil's list of quizzes, and leads back there. */
  pupil?: boolean;
  /** It is one task of a study's visit, and leads back there. */
  visit?: boolean;
  /** The fragment of the training plan's link that it came from, which leads to the next. */
  door?: string;
  /** The same for a sitting's link. */
  sitting?: string;
  /** It is one of a sitting's tests, and no examiner is there. */
  home?: boolean;
  /** The test that this questionnaire follows. Its report is the one that the examiner wants. */
  report?: string;
}

const KEY = "halfsplit.ticket";

/**
 * Moves the ticket from the address bar into storage, or finds the one stored. The tab's own copy
 * comes first, so that a link opened in another tab never switches this one to another person.
 */
export function takeTicket(): Ticket | null {
  const link = new URLSearchParams(location.hash.slice(1));
  const session = link.get("session");
  const token = link.get("token");
  if (session && token) {
    const report = link.get("report") ?? undefined;
    const ticket: Ticket = {
      session,
      token: tokenIn(token),
      here: link.get("here") === "1",
      report,
    };
    if (link.get("pupil") === "1") ticket.pupil = true;
    if (link.get("visit") === "1") ticket.visit = true;
    if (link.get("home") === "1") ticket.home = true;
    ticket.sitting = link.get("then") ?? undefined;
    ticket.door = link.get("door") ?? undefined;
    sessionStorage.setItem(KEY, JSON.stringify(ticket));
    localStorage.setItem(KEY, JSON.stringify(ticket));
    history.replaceState(null, "", location.pathname);
    return ticket;
  }
  const stored = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
  if (stored === null) return null;
  sessionStorage.setItem(KEY, stored);
  return JSON.parse(stored) as Ticket;
}

export function forgetTicket(ticket: Ticket): void {
  for (const storage of [sessionStorage, localStorage]) {
    if (storage.getItem(KEY) === JSON.stringify(ticket)) storage.removeItem(KEY);
  }
}
