import type { Schemas } from "../../api/client";
import { newKey } from "../../api/idempotency";
import { standIns } from "../session/server";
import type { Ticket } from "../session/ticket";
import { bearer } from "../session/token";

/** An examiner's note that has not reached the server. It outlives this page and this test. */
interface Waiting {
  key: string;
  session: string;
  token: string;
  body: Schemas["NewObservation"];
}

export type Fate = "sent" | "waiting" | "refused";

const STORE = "halfsplit.notes";

const read = () => JSON.parse(localStorage.getItem(STORE) ?? "[]") as Waiting[];

function write(notes: Waiting[]) {
  if (notes.length > 0) localStorage.setItem(STORE, JSON.stringify(notes));
  else localStorage.removeItem(STORE);
}

const forget = (note: Waiting) => write(read().filter(({ key }) => key !== note.key));

/** Its key makes a second try harmless. A newer link to the same test stands in for its own. */
async function send(note: Waiting, ticket: Ticket | null): Promise<Fate> {
  const token = ticket?.session === note.session ? ticket.token : note.token;
  const reply = await fetch(`/api/v1/sessions/${encodeURIComponent(note.session)}/observations`, {
    method: "POST",
    headers: {
      ...bearer(token),
      "Content-Type": "application/json",
      "Idempotency-Key": note.key,
    },
    credentials: "omit",
    body: JSON.stringify(note.body),
    signal: AbortSignal.timeout(5000),
  }).catch(() => null);
  const isOurs = reply?.headers.get("Content-Type")?.includes("json");
  if (!reply || !isOurs || ![201, 403, 404, 409, 422].includes(reply.status)) return "waiting";
  forget(note);
  return reply.ok ? "sent" : "refused";
}

export async function sendNotes(ticket: Ticket | null): Promise<void> {
  for (const note of read()) await send(note, ticket);
}

export async function addNote(ticket: Ticket, body: Waiting["body"]): Promise<Fate> {
  const standIn = standIns.get(ticket.session);
  if (standIn?.isLocal()) return (await standIn.addNote(body)) ? "waiting" : "refused";
  const note = { key: newKey(), session: ticket.session, token: ticket.token, body };
  write([...read(), note]);
  const fate = await send(note, ticket);
  // A prepared tablet seals it with the test, and leaves no note readable.
  if (fate === "waiting" && (await standIn?.addNote(body).catch(() => false))) forget(note);
  return fate;
}
