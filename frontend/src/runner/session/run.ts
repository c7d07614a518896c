import { ItemClock } from "./clock";
import { isSent, Outbox, type Halt, type Role } from "./outbox";
import type { Server } from "./server";
import { QueueStorage, type Waiting } from "./storage";
import type { Action, Gesture, Item, NextItem, Outcome } from "./types";

/** One appearance of an item, from its first paint to the end of its feedback. */
export interface Showing {
  key: number;
  item: Item;
  clock: ItemClock;
  /** `answered`: its last step is given, and feedback may be on screen. */
  stage: "open" | "answered" | "dismissed";
  outcome: Outcome | null;
  /** Why the server could not read the last answer, which opened the item again. */
  refusal: string | null;
  /** The first test item here waits behind a short screen, with its clock stopped. */
  gate: "after_practice" | "start" | null;
}

export interface RunState {
  session: NextItem | null;
  /** When `session` came, by `performance.now()`, since the wall clock can be set. */
  heardAt: number;
  showing: Showing | null;
  paused: boolean;
  /** Every step has reached the server. */
  saved: boolean;
  /** An answer from this device arrived too late to count. */
  tooLate: boolean;
  reachable: boolean;
  halt: Halt | null;
}

const LOCKED_AFTER_MS = 10_000;

/** A block of timed trials cannot be taken up again: a break voids it, and a fresh one follows. */
export const isTimedBlock = (item: Item) => item.kind === "block";

/** One tab's run through a session: what is on screen, and the steps that follow from it. */
export class Run {
  private state: RunState = {
    session: null,
    heardAt: 0,
    showing: null,
    paused: false,
    saved: true,
    tooLate: false,
    reachable: true,
    halt: null,
  };
  private outbox: Outbox | null = null;
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly sessionId: string,
    private readonly server: Server,
    /** Awaited before anything of the session is shown. */
    private readonly prepare: (session: NextItem) => Promise<void>,
  ) {}

  readonly snapshot = (): RunState => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Sends what an earlier page left in the outbox, then asks where the session stands. */
  async open(): Promise<void> {
    const slow = setTimeout(() => this.set({ halt: "locked" }), LOCKED_AFTER_MS);
    const claimed = await QueueStorage.claim(this.sessionId).catch(() => null);
    clearTimeout(slow);
    this.set({ halt: claimed ? null : "storage" });
    if (!claimed) return;
    const { storage, queue } = claimed;
    const listener = {
      changed: () => this.reflectQueue(),
      judged: (outcome: Outcome) => this.judged(outcome),
      returned: (code: string) => this.returned(code),
      tooLate: () => this.set({ tooLate: true }),
      halted: (halt: Halt) => this.set({ halt }),
    };
    const earlier = queue && new Outbox(queue, storage, this.server, listener);
    await earlier?.drain();
    if (this.state.halt) return this.set({ saved: !earlier || isSent(earlier.queue) });

    const next = await this.server.nextItem();
    if (next === "expired") return this.set({ halt: "expired" });
    await this.prepare(next);
    // What another device has shown since is unknown, so it is taken as seen.
    const unseen = next.seq === (earlier?.queue.confirmed.seq ?? 1) && (queue?.unseen ?? true);
    const fresh = { confirmed: next, waiting: [], late: earlier?.queue.late ?? [], unseen };
    this.outbox = new Outbox(fresh, storage, this.server, listener);
    this.outbox.confirm(next);
    // A page that is hidden as it leaves has noted the break already.
    const isNoted = queue?.waiting.at(-1)?.step.event === "interruption";
    if ((queue || next.seq > 1) && !isNoted) {
      const { elapsed_ms } = next;
      this.outbox.add({ event: "interruption", elapsed_ms, ...(unseen && { unseen }) });
    }
    await this.outbox.drain();
    this.show(this.outbox.queue.confirmed);
  }

  /** The item has been painted, at this time. */
  appeared(time: number): void {
    const { showing } = this.state;
    showing?.clock.run(time);
    if (showing?.stage === "open") this.outbox?.noteSeen();
  }

  /** Asks the server whether the session is still running. */
  look(): void {
    void this.outbox?.look();
  }

  /** A step that leaves the item open, such as one move of several. */
  send(action: Action, gesture: Gesture): void {
    if (this.state.showing?.stage === "open") this.add(action, gesture);
  }

  /** The server adds up the times of an item's answers, so each counts from the one before. */
  draft(action: Action, gesture: Gesture): void {
    const { showing } = this.state;
    if (showing?.stage !== "open") return;
    this.add(action, gesture, "draft");
    showing.clock.restart(gesture.time);
  }

  /** The item's last step. It stays on screen until it is dismissed. */
  answer(action: Action, gesture: Gesture): void {
    if (this.state.showing?.stage !== "open") return;
    this.add(action, gesture, "last");
    this.setShowing({ stage: "answered", refusal: null });
  }

  /** The examiner moves on from the item, with no feedback. */
  leave(action: Pick<Action, "skip" | "proceed">, gesture: Gesture): void {
    this.answer(action, gesture);
    this.dismiss();
  }

  dismiss(): void {
    if (this.state.showing?.stage === "answered") this.setShowing({ stage: "dismissed" });
  }

  /** A pause, a resumption, an interruption or a stop, which may come at any stage. */
  control(action: Pick<Action, "event" | "stop">, gesture: Gesture): void {
    this.add(action, gesture);
    if (action.stop) this.setShowing({ stage: "dismissed" });
  }

  setReachable(reachable: boolean): void {
    if (reachable !== this.state.reachable) this.set({ reachable });
  }

  halt(halt: Halt): void {
    this.set({ halt });
  }

  passGate(): void {
    this.setShowing({ gate: null });
  }

  /** Puts up the next item, once the last is dismissed and the server has every step. */
  advance(): void {
    const { session, showing, saved } = this.state;
    if (session && saved && showing?.stage === "dismissed") this.show(session);
  }

  private show({ item, elapsed_ms, status }: NextItem): void {
    if (!item || status !== "running") return this.set({ showing: null });
    const last = this.state.showing;
    const opensTest = item.phase === "test" && last?.item.phase !== "test";
    const gate = last?.item.phase === "practice" ? "after_practice" : "start";
    this.set({
      showing: {
        key: (last?.key ?? 0) + 1,
        item,
        clock: new ItemClock(elapsed_ms),
        stage: "open",
        outcome: null,
        refusal: null,
        gate: opensTest && elapsed_ms === 0 ? gate : null,
      },
    });
  }

  private add(action: Action, { time, input }: Gesture, role?: Role): void {
    const { showing } = this.state;
    // Once an item is answered, the server is on the next one, which has not yet appeared.
    const elapsed_ms = showing?.stage === "open" ? showing.clock.elapsedAt(time) : 0;
    const unseen = action.event === "interruption" && this.outbox?.queue.unseen;
    const step = { ...action, elapsed_ms, ...(input && { input }), ...(unseen && { unseen }) };
    this.outbox?.add(step, role);
    const broken = action.event === "pause" || action.event === "interruption";
    if (broken && showing?.stage === "open" && isTimedBlock(showing.item)) {
      this.setShowing({ stage: "dismissed" });
    }
  }

  private judged(outcome: Outcome): void {
    const closedEarly = this.state.showing?.stage === "open" && outcome.verdict !== "in_progress";
    this.setShowing(closedEarly ? { outcome, stage: "dismissed" } : { outcome });
  }

  private returned(refusal: string): void {
    if (this.state.showing?.stage !== "answered") return;
    this.setShowing({ stage: "open", refusal });
    this.outbox?.noteSeen();
  }

  private reflectQueue(): void {
    if (!this.outbox) return;
    const { confirmed, waiting } = this.outbox.queue;
    this.set({
      session: confirmed,
      heardAt: confirmed === this.state.session ? this.state.heardAt : performance.now(),
      saved: isSent(this.outbox.queue),
      paused: waiting.reduce(pausedAfter, confirmed.paused),
    });
    // The examiner may have stopped the session from another device.
    if (confirmed.status !== "running" && this.state.showing?.stage === "open") {
      this.setShowing({ stage: "dismissed" });
    }
  }

  private setShowing(change: Partial<Showing>): void {
    if (this.state.showing) this.set({ showing: { ...this.state.showing, ...change } });
  }

  private set(change: Partial<RunState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }
}

function pausedAfter(paused: boolean, { step }: Waiting): boolean {
  return step.event === "pause" || (paused && step.event !== "resume" && !step.stop);
}
