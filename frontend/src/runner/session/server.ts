import type { Schemas } from "../../api/client";
import { deviceKind } from "./device";
import { ageOf } from "./moment";
import type { LateSteps } from "./storage";
import type { Ticket } from "./ticket";
import { apiFor, bearer } from "./token";
import type { NextItem, Outcome, Step } from "./types";

/** All calls but `peek` keep trying until the server gives a definite answer. */
export interface Server {
  nextItem(): Promise<NextItem | "expired">;
  peek(): Promise<NextItem | "expired" | undefined>;
  handOver(late: LateSteps): Promise<{ not_counted: number } | "conflict" | "refused" | "expired">;
  submit(
    seq: number,
    step: Step,
  ): Promise<
    | { outcome: Outcome; next: NextItem }
    | { unreadable: string }
    | "conflict"
    | "refused"
    | "expired"
  >;
}

/** A prepared tablet's own engine, which gives a test in the server's place or stands by to. */
export interface StandIn {
  server: Server;
  isLocal(): boolean;
  /** As a `data:` address. */
  picture(id: string): string | undefined;
  /** False if the test takes no more. It rejects if the tablet cannot take the test over. */
  addNote(note: Schemas["NewObservation"]): Promise<boolean>;
}

/** By session. */
export const standIns = new Map<string, StandIn>();

/** One try. Nothing, if it gave no definite answer. */
type Ask<T> = (signal: AbortSignal) => Promise<T | undefined>;

/** Refusals of a typed answer. The server has stored nothing, and the question is still open. */
const UNREADABLE = ["empty_answer", "not_a_number", "ambiguous_number"];

const TIMEOUT_MS = 15_000;
const FIRST_RETRY_MS = 250;
// Someone is sitting in front of the screen, so the wait between tries stays short.
const LONGEST_RETRY_MS = 4_000;
// Our own limits never ask for more, though a proxy might.
const LONGEST_ASKED_MS = 60_000;

/** After `givenUp`, a call that has had no answer is not tried again, and never returns. */
export function connect(
  ticket: Ticket,
  onReachable: (reachable: boolean) => void,
  givenUp?: AbortSignal,
): Server {
  const client = apiFor(ticket.token);
  const path = { session_id: ticket.session };
  let askedWait = 0;
  client.use({
    onResponse({ response }) {
      if (response.status === 429) askedWait = 1000 * Number(response.headers.get("Retry-After"));
    },
  });

  async function once<T>(ask: Ask<T>) {
    const answer = await ask(AbortSignal.timeout(TIMEOUT_MS)).catch(() => undefined);
    onReachable(answer !== undefined);
    return answer;
  }

  async function untilAnswered<T>(ask: Ask<T>) {
    for (let delay = FIRST_RETRY_MS; ; delay = Math.min(2 * delay, LONGEST_RETRY_MS)) {
      if (givenUp?.aborted) await new Promise(() => undefined);
      const answer = await once(ask);
      if (answer !== undefined) return answer;
      const asked = Math.min(askedWait, LONGEST_ASKED_MS);
      askedWait = 0;
      await (asked > 0 ? new Promise((wake) => setTimeout(wake, asked)) : waitOrReconnect(delay));
    }
  }

  const nextItem: Ask<NextItem | "expired"> = async (signal) => {
    const { data, error, response } = await client.GET("/api/v1/sessions/{session_id}/next-item", {
      params: { path },
      signal,
    });
    return data ?? (refusal(response, error) && "expired");
  };

  return {
    nextItem: () => untilAnswered(nextItem),
    peek: () => once(nextItem),
    handOver: ({ seq, steps }) =>
      untilAnswered(async (signal) => {
        const aged = steps.map(({ step, made }) => ({ step, age_ms: made && ageOf(made) }));
        const address = `${location.origin}/api/v1/sessions/${encodeURIComponent(ticket.session)}`;
        const response = await fetch(
          new Request(`${address}/late-steps`, {
            method: "POST",
            headers: { ...bearer(ticket.token), "Content-Type": "application/json" },
            credentials: "omit",
            body: JSON.stringify({ seq, steps: aged }),
            signal,
          }),
        );
        const reply: unknown = await response.json();
        return response.ok ? (reply as { not_counted: number }) : refusal(response, reply);
      }),
    submit: (seq, body) =>
      untilAnswered(async (signal) => {
        const { data, error, response } = await client.PUT(
          "/api/v1/sessions/{session_id}/steps/{seq}",
          { params: { path: { ...path, seq }, query: { device: deviceKind() } }, body, signal },
        );
        const code = error?.code ?? "";
        return (
          data ?? (UNREADABLE.includes(code) ? { unreadable: code } : refusal(response, error))
        );
      }),
  };
}

/** Only our own problem documents are final. A proxy's or a Wi-Fi portal's page is tried again. */
function refusal({ status }: Response, problem: unknown) {
  const ours = typeof problem === "object" && problem !== null && "code" in problem;
  if (!ours) return undefined;
  if (status === 409) return "conflict";
  // The only status that blames the step itself, and so the only one that drops it.
  if (status === 422) return "refused";
  return [401, 403, 404, 410].includes(status) ? "expired" : undefined;
}

function waitOrReconnect(delay: number): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      removeEventListener("online", wake);
      resolve();
    };
    const timer = setTimeout(wake, delay);
    addEventListener("online", wake);
  });
}
