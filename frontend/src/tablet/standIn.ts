/** The tablet's engine in the server's place: for a whole test, or from when the network drops. */
import { unwrap } from "../api/client";
import type { Listener } from "../runner/Running";
import { connect, type Server, type StandIn } from "../runner/session/server";
import type { Ticket } from "../runner/session/ticket";
import { EngineFailed } from "./engine";
import { LocalTest, Superseded } from "./LocalTest";
import { putAway } from "./logs";
import { openTest, sealedPerson } from "./places";
import { currentPreparation } from "./preparation";
import { asTablet } from "./sending";
import { change, keepDefinitions, read } from "./storage";

// Less than the screen takes to say "One moment".
const PATIENCE_MS = 700;
const KIT_TIMEOUT_MS = 4000;
const NEVER = new Promise<never>(() => undefined);

/** The step stays in the outbox, so a reload takes it up. */
function halting(test: LocalTest, listener: Listener): Server {
  function halt(error: unknown) {
    const isBroken = error instanceof EngineFailed;
    listener.halted(isBroken ? "broken" : error instanceof Superseded ? "elsewhere" : "storage");
    return NEVER;
  }
  return {
    nextItem: () => test.nextItem().catch(halt),
    peek: () => test.peek().catch(halt),
    handOver: (late) => test.handOver(late).catch(halt),
    submit: (seq, step) => test.submit(seq, step).catch(halt),
  };
}

export function wholeTest(test: LocalTest, listener: Listener): StandIn {
  return {
    server: halting(test, listener),
    isLocal: () => true,
    picture: (id) => test.picture(id),
    addNote: (note) => test.addNote(note),
  };
}

async function fetchCopy({ session, token }: Ticket): Promise<LocalTest | undefined> {
  const preparation = await currentPreparation();
  if (!preparation) return;
  const known = await read(({ definitions }) => definitions.getAllKeys());
  const signal = AbortSignal.timeout(KIT_TIMEOUT_MS);
  const kit = await unwrap(
    asTablet(preparation.sender).POST("/api/v1/tablet/session", { body: { token, known }, signal }),
  );
  const [test] = kit.tests;
  if (!test) return;
  const person = await sealedPerson(preparation, kit);
  const whose = { placeId: kit.sitting_id, personId: kit.test_taker_id, person, isLocal: false };
  await change(async (stores) => {
    if ((await stores.test.get("only"))?.isLocal) throw new Superseded();
    await keepDefinitions(stores, kit);
    await stores.test.put(openTest(preparation, test, whose), "only");
    await stores.entries.clear();
    for (const [at, entry] of test.history.entries()) await stores.entries.put(entry, at + 1);
  });
  return LocalTest.load(session);
}

/** Keeps a copy of an online test up to date. Once it has taken over, it gives the rest. */
export async function standingBy(ticket: Ticket, listener: Listener): Promise<StandIn> {
  const placeId = new URLSearchParams(ticket.sitting).get("sitting") ?? undefined;
  await putAway({ sessionId: ticket.session, placeId });
  let copy = await LocalTest.load(ticket.session);
  let isWanted = true;
  let onUnreachable: (() => void) | undefined;
  const givenUp = new AbortController();
  const isLocal = () => copy?.state.isLocal ?? false;
  const online = connect(
    ticket,
    (reachable) => {
      if (!reachable) onUnreachable?.();
      listener.reachable(reachable || isLocal());
    },
    givenUp.signal,
  );

  async function refresh() {
    copy = undefined;
    copy = await fetchCopy(ticket).catch((error: { status?: number }) => {
      if (error.status === 403) isWanted = false;
      return undefined;
    });
  }

  async function takeOver(): Promise<Server> {
    const test = copy;
    if (!test) throw new Superseded();
    await test.catchUp();
    if (test !== copy) throw new Superseded();
    await test.takeOver();
    givenUp.abort();
    listener.reachable(true);
    return halting(test, listener);
  }

  /** The server's answer, or the tablet's if the server's is late and the copy is at `seq`. */
  async function first<Reply>(ask: (server: Server) => Promise<Reply>, seq?: number) {
    if (copy && isLocal()) return ask(halting(copy, listener));
    const asked = ask(online);
    const isStuck = await new Promise<boolean>((resolve) => {
      onUnreachable = () => resolve(true);
      setTimeout(onUnreachable, PATIENCE_MS);
      void asked.then(() => resolve(false));
    });
    // After a reload, the copy may have the step already.
    const canGoOn = copy && (!seq || seq === copy.seq || seq === copy.seq - 1);
    if (!isStuck || !canGoOn || !copy) return asked;
    const isReady = copy.catchUp().then(
      () => true,
      () => false,
    );
    if (!(await Promise.race([isReady, asked.then(() => false)]))) return asked;
    return takeOver().then(ask, () => asked);
  }

  const server: Server = {
    async nextItem() {
      const next = await first((it) => it.nextItem());
      if (isLocal() || next === "expired") return next;
      if (next.status !== "running") await putAway({ placeId });
      else if (isWanted && copy?.seq !== next.seq) await refresh();
      return next;
    },
    async submit(seq, step) {
      const reply = await first((it) => it.submit(seq, step), seq);
      if (isLocal() || typeof reply === "string" || "unreadable" in reply) return reply;
      if (reply.next.status !== "running") await putAway({ placeId });
      else if (copy?.seq === seq)
        await copy.follow(step, reply.next).catch(() => (copy = undefined));
      else if (isWanted && copy?.seq !== seq + 1) await refresh();
      return reply;
    },
    async peek() {
      if (copy && isLocal()) return halting(copy, listener).peek();
      const next = await online.peek();
      if (typeof next === "object" && next.status !== "running" && !isLocal()) {
        await putAway({ placeId });
      }
      return next;
    },
    handOver: (late) => (copy && isLocal() ? halting(copy, listener) : online).handOver(late),
  };

  return {
    server,
    isLocal,
    picture: (id) => copy?.picture(id),
    async addNote(note) {
      if (!isLocal()) await takeOver();
      return copy?.addNote(note) ?? false;
    },
  };
}
