import { unwrap } from "../../api/client";
import { standIns } from "../../runner/session/server";
import type { Ticket } from "../../runner/session/ticket";
import { apiFor } from "../../runner/session/token";

const TIMEOUT_MS = 60_000;

export async function readPicture(ticket: Ticket, picture_id: string): Promise<Blob> {
  const [, type, held] =
    /^data:(.+);base64,(.*)/.exec(standIns.get(ticket.session)?.picture(picture_id) ?? "") ?? [];
  // The page's policy lets `fetch` read no data: address.
  if (held) return new Blob([Uint8Array.from(atob(held), (it) => it.charCodeAt(0))], { type });
  return unwrap(
    apiFor(ticket.token).GET("/api/v1/sessions/{session_id}/pictures/{picture_id}", {
      signal: AbortSignal.timeout(TIMEOUT_MS),
      params: { path: { session_id: ticket.session, picture_id } },
      parseAs: "blob",
    }),
  );
}

export function readResult(ticket: Ticket) {
  return unwrap(
    apiFor(ticket.token).GET("/api/v1/sessions/{session_id}/quiz-result", {
      signal: AbortSignal.timeout(TIMEOUT_MS),
      params: { path: { session_id: ticket.session } },
    }),
  );
}
