import { ApiError, type Schemas } from "../api/client";
import { newKey } from "../api/idempotency";
import { isTimedBlock } from "../runner/session/run";
import type { Server } from "../runner/session/server";
import type { LateSteps } from "../runner/session/storage";
import type { NextItem, Step } from "../runner/session/types";
import { engine, EngineFailed, type StepTaken } from "./engine";
import { sealedLog } from "./logs";
import { seal } from "./sealing";
import { postLog, sendLogs, sendSoon } from "./sending";
import { change, type OpenTest, read, type Stores } from "./storage";

const MOST_NOTES = 300;
const PEEK_TIMEOUT_MS = 10_000;

/** Another tab has gone on with this test, or the tablet has gone to someone else. */
export class Superseded extends Error {}

/** The test under way, on the tablet's own engine. A step is stored before it is answered. */
export class LocalTest implements Server {
  private turn: Promise<unknown>;
  private saving: Promise<unknown> = Promise.resolve();
  /** How many of its entries the server is known to have. */
  private sent = 0;

  private constructor(
    private open: OpenTest,
    private readonly entries: string[],
    private readonly definition: Schemas["OfflineDefinition"],
  ) {
    const isRunning = open.next.status === "running";
    this.turn = isRunning ? engine.open(definition.stored, open.test.setup, entries) : this.saving;
    this.turn.catch(() => undefined);
  }

  static async load(sessionId?: string): Promise<LocalTest | undefined> {
    const found = await read(async (stores) => {
      const open = await stores.test.get("only");
      if (!open || (sessionId && open.test.session_id !== sessionId)) return;
      const definition = await stores.definitions.get(open.test.definition_hash);
      return definition && { open, definition, entries: await stores.entries.getAll() };
    });
    return found && new LocalTest(found.open, found.entries, found.definition);
  }

  get state(): Readonly<OpenTest> {
    return this.open;
  }

  /** The step that comes next, wherever the earlier ones were taken. */
  get seq(): number {
    return this.open.next.seq + this.open.behind.length;
  }

  picture(id: string): string | undefined {
    return this.definition.pictures[id];
  }

  /** Notes a step that the server has taken. The engine follows when it can. */
  async follow(step: Step, next: NextItem): Promise<void> {
    await this.save(({ behind }) => ({ behind: [...behind, { step, at: Date.now(), next }] }));
    this.catchUp().catch(() => undefined);
  }

  /** Rejects if this engine would have shown another item than the server did. */
  catchUp(): Promise<void> {
    return this.inTurn(async () => {
      for (let first; (first = this.open.behind[0]);) {
        const taken = await this.take(first.step, first.at);
        if ("refused" in taken || JSON.stringify(taken.item) !== JSON.stringify(first.next.item)) {
          throw new EngineFailed("It does not agree with the server's.");
        }
        await this.commit(first.step, first.at, taken);
      }
    });
  }

  takeOver(): Promise<void> {
    return this.save(() => ({ isLocal: true }));
  }

  async nextItem(): Promise<NextItem> {
    // Instructions can be read while the engine starts. A test item must not wait for its verdict.
    if (this.open.behind.length > 0 || this.open.next.item?.phase === "test") await this.catchUp();
    return this.open.next;
  }

  async submit(seq: number, step: Step): ReturnType<Server["submit"]> {
    await this.catchUp();
    return this.inTurn(async () => {
      const { next, last } = this.open;
      if (seq === next.seq && next.status === "running") {
        const at = Date.now();
        const taken = await this.take(step, at);
        if ("refused" in taken) return "refused";
        await this.commit(step, at, taken);
        return { outcome: taken.outcome, next: this.open.next };
      }
      const isAgain =
        last && seq === next.seq - 1 && JSON.stringify(last.step) === JSON.stringify(step);
      return isAgain ? { outcome: last.outcome, next } : "conflict";
    });
  }

  /** Sends the steps so far if it can, and obeys a stop that the examiner has made on the server. */
  async peek(): Promise<NextItem> {
    const { item, status } = this.open.next;
    if (status === "running" && !(item && isTimedBlock(item))) {
      const there = await this.sendSoFar().catch(() => null);
      if (there && there !== "running")
        await this.submit(this.seq, { stop: "other", elapsed_ms: 0 });
    }
    return this.open.next;
  }

  async handOver({ seq, steps }: LateSteps): ReturnType<Server["handOver"]> {
    // The last step may come again after a reload, and is in the log already.
    const unlogged = steps.slice(seq === this.open.next.seq - 1 && !this.open.last ? 1 : 0);
    if (unlogged.length > 0) {
      const late = [{ seq, steps: unlogged.map(({ step }) => ({ step })) }];
      const log = await sealedLog(this.open, { late });
      await change(({ unsent }) => unsent.add(log));
    }
    return { not_counted: 0 };
  }

  async addNote(body: Schemas["NewObservation"]): Promise<boolean> {
    if (this.open.notes.length >= MOST_NOTES || this.open.next.status !== "running") return false;
    const { beganAt, beganHereAt } = this.open;
    const made_at = new Date(beganAt + Date.now() - beganHereAt).toISOString();
    await this.save(({ notes }) => ({ notes: [...notes, { key: newKey(), made_at, body }] }));
    return true;
  }

  private async sendSoFar(): Promise<Schemas["LogReceipt"]["status"]> {
    await sendLogs();
    const entries = this.entries.slice(this.sent);
    const [log, count] = [
      await sealedLog(this.open, { seq: this.sent + 1, entries }),
      entries.length,
    ];
    const before = this.sent;
    try {
      const { status } = await postLog(log, PEEK_TIMEOUT_MS);
      this.sent = before + count;
      return status;
    } catch (error) {
      if (error instanceof ApiError && error.code === "step_gap") this.sent = 0;
      throw error;
    }
  }

  private serverMsAt(at: number): number {
    return Math.max(this.open.serverMs, at - this.open.beganHereAt);
  }

  private take(step: Step, at: number) {
    const { shown, next } = this.open;
    return engine.step(shown ?? "", step, this.serverMsAt(at), next.paused);
  }

  private async commit(step: Step, at: number, taken: StepTaken): Promise<void> {
    const { entry, outcome, clock, shown, item } = taken;
    const next = { ...this.open.next, ...clock, item, seq: this.open.next.seq + 1 };
    const moved = { shown, next, serverMs: this.serverMsAt(at), last: { step, outcome } };
    if (!shown) return this.finish(moved, entry);
    await this.save(
      ({ behind }) => ({ ...moved, behind: behind.slice(1) }),
      ({ entries }) => entries.put(entry, next.seq - 1),
    );
    this.entries.push(entry);
  }

  /** The answers are sealed in the transaction of the last step, and none stays readable. */
  private async finish(moved: Pick<OpenTest, "next" | "shown">, entry: string): Promise<void> {
    const { test, person, personId, placeId, notes } = this.open;
    const result = await engine.result();
    const entries = [...this.entries, entry];
    const log = await sealedLog(this.open, { entries, notes, has_ended: true });
    const lock = (await read(({ preparation }) => preparation.get("only")))?.lock;
    const about = { instrument: moved.next.instrument, title: test.title, endedAt: Date.now() };
    const found = lock && (await seal(lock.publicKey, { ...result, ...about }));
    const next: NextItem = { ...moved.next, status: result.complete ? "completed" : "stopped" };
    const ended = {
      next,
      shown: null,
      last: undefined,
      newcomer: undefined,
      notes: [],
      behind: [],
    };
    await this.save(
      () => ended,
      async (stores) => {
        await stores.unsent.add(log);
        await stores.entries.clear();
        const sessionId = test.session_id;
        if (person && found) await stores.scores.add({ personId, sessionId, person, found });
        const place = placeId && (await stores.places.get(placeId));
        if (place) await stores.places.put({ ...place, lastEndedAt: about.endedAt }, place.id);
      },
    );
    sendSoon();
  }

  /** The engine holds the steps so far, so after a failure nothing more is asked of it. */
  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.turn.then(work);
    this.turn = done;
    return done;
  }

  private save(
    changed: (open: OpenTest) => Partial<OpenTest>,
    alongside?: (stores: Stores) => Promise<unknown>,
  ): Promise<void> {
    const saved = this.saving.then(async () => {
      const updated = { ...this.open, ...changed(this.open), revision: this.open.revision + 1 };
      await read(async (stores) => {
        if ((await stores.test.get("only"))?.revision !== this.open.revision)
          throw new Superseded();
        await stores.test.put(updated, "only");
        await alongside?.(stores);
      });
      this.open = updated;
    });
    this.saving = saved.catch(() => undefined);
    return saved;
  }
}
