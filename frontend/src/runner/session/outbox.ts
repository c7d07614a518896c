import { thisMoment } from "./moment";
import type { Server } from "./server";
import type { LateSteps, Queue, QueueStorage, Waiting } from "./storage";
import type { NextItem, Outcome, Step } from "./types";

/** Why this tab cannot go on without opening the session afresh. */
export type Halt = "elsewhere" | "refused" | "unsent" | "storage" | "locked" | "expired" | "broken";

export type Role = "draft" | "last";

export interface OutboxListener {
  changed(): void;
  judged(outcome: Outcome): void;
  /** The answer could not be read, and has left the queue. */
  returned(code: string): void;
  /** The server has kept an answer without counting it. */
  tooLate(): void;
  halted(reason: Halt): void;
}

const isControl = ({ step }: Waiting) => Boolean(step.event ?? step.stop);
const isAnswer = (waiting: Waiting) => !isControl(waiting) && !waiting.step.check_time;

const content = ({ item }: NextItem) =>
  JSON.stringify(item, (key, value: unknown) => (key === "time_left_ms" ? undefined : value));

/** The server has every step that it can take for now. */
export const isSent = ({ confirmed, waiting, late }: Queue) =>
  waiting.length === 0 && (confirmed.status === "running" || late.length === 0);

/** Stores each step, then sends them one at a time and in order. */
export class Outbox {
  private sending: Promise<void> | null = null;
  private saved = Promise.resolve();
  private cannotStore = false;
  private halted = false;

  constructor(
    public queue: Queue,
    private readonly storage: QueueStorage,
    private readonly server: Server,
    private readonly listener: OutboxListener,
  ) {}

  /** After a `last` step, the server moves on to an item that is not yet on screen. */
  add(step: Step, role?: Role): void {
    if (this.halted || this.queue.confirmed.status !== "running") return;
    const added = { step, made: thisMoment(), ...(role === "draft" && { isDraft: true }) };
    const waiting = [...this.queue.waiting, added];
    this.update({ waiting, ...(role === "last" && { unseen: true }) });
    void this.drain();
  }

  noteSeen(): void {
    if (!this.halted && this.queue.unseen) this.update({ unseen: false });
  }

  /** Resolves when nothing waits any more, or when the outbox has halted. */
  async drain(): Promise<void> {
    while (!this.halted && !isSent(this.queue)) {
      this.sending ??= this.sendNext().finally(() => (this.sending = null));
      await this.sending;
    }
    // Only now, since steps that could not be stored exist nowhere else.
    if (this.cannotStore) this.halt("storage");
  }

  /** Finds out whether the session was ended elsewhere, while there is no step to send. */
  async look(): Promise<void> {
    const { confirmed } = this.queue;
    const isIdle = () => !this.halted && isSent(this.queue) && this.queue.confirmed === confirmed;
    if (!isIdle() || confirmed.status !== "running") return;
    const next = await this.server.peek();
    if (!next || !isIdle()) return;
    if (next === "expired") this.halt("expired");
    else if (next.status !== "running") this.confirm(next);
    await this.drain();
  }

  /** Takes the server's word for where the session stands, and sets aside what no longer fits. */
  confirm(confirmed: NextItem, waiting: Waiting[] = [], ...unfit: LateSteps[]): void {
    const owed = unfit.filter(({ steps }) => steps.some(isAnswer)).map(withoutOldDrafts);
    const late = [...this.queue.late, ...owed];
    this.update({ confirmed, waiting, late });
  }

  private async sendNext(): Promise<void> {
    await this.saved;
    if (this.halted) return;
    const [first] = this.queue.waiting;
    const [late] = this.queue.late;
    if (first) await this.send(first);
    else if (late) await this.handOver(late);
  }

  private async send(sent: Waiting): Promise<void> {
    const { confirmed } = this.queue;
    const reply = await this.server.submit(confirmed.seq, sent.step);
    const rest = this.queue.waiting.slice(1);
    if (reply === "expired") this.halt("expired");
    else if (reply === "conflict") await this.resynchronise();
    else if (reply === "refused") await this.abandon(confirmed, rest, "refused");
    else if ("unreadable" in reply) {
      this.confirm(confirmed, rest);
      if (!sent.isDraft) this.listener.returned(reply.unreadable);
    } else {
      const { next, outcome } = reply;
      const isJudged = !isControl(sent) && !sent.isDraft;
      const closedItem = isJudged && outcome.verdict !== "in_progress";
      if (next.status !== "running") this.confirm(next, [], { seq: next.seq, steps: rest });
      // An answer meant for one item must never land on the next.
      else if (closedItem) this.confirm(next, rest.filter(isControl), voided(confirmed, rest));
      else this.confirm(next, rest);
      if (outcome.quiz?.late) this.listener.tooLate();
      if (isJudged) this.listener.judged(outcome);
    }
  }

  /** Another device used our number. Our steps still hold if it left the item as it was. */
  private async resynchronise(): Promise<void> {
    const next = await this.server.nextItem();
    const { confirmed, waiting } = this.queue;
    if (next === "expired") this.halt("expired");
    else if (next.status !== "running") {
      this.confirm(next, [], { seq: confirmed.seq, steps: waiting });
    } else if (next.seq === confirmed.seq) this.halt("unsent");
    else if (content(next) === content(confirmed) && next.paused === confirmed.paused) {
      this.confirm(next, waiting);
    } else await this.abandon(next, waiting, "elsewhere");
  }

  /** Sets aside steps made on a state that no longer holds. A stop holds in any state. */
  private async abandon(next: NextItem, steps: Waiting[], reason: Halt): Promise<void> {
    const stops = steps.filter(({ step }) => step.stop);
    this.confirm(next, stops, voided(this.queue.confirmed, steps));
    await this.saved;
    if (stops.length === 0) this.halt(reason);
  }

  private async handOver(late: LateSteps): Promise<void> {
    const reply = await this.server.handOver(late);
    if (typeof reply === "string") return this.halt(reply === "expired" ? "expired" : "unsent");
    if (reply.not_counted > 0) this.listener.tooLate();
    this.update({ late: this.queue.late.slice(1) });
  }

  private update(change: Partial<Queue>): void {
    this.queue = { ...this.queue, ...change };
    this.saved = this.storage.save(this.queue).then(
      (owned) => {
        this.cannotStore = false;
        if (!owned) this.halt("elsewhere");
      },
      () => {
        this.cannotStore = true;
        void this.drain();
      },
    );
    this.listener.changed();
  }

  private halt(reason: Halt): void {
    if (this.halted) return;
    this.halted = true;
    this.listener.halted(reason);
  }
}

/** The server counts only the first late answer to an item, which must be the one that stands. */
function withoutOldDrafts({ seq, steps }: LateSteps): LateSteps {
  const last = steps.findLast(isAnswer);
  return { seq, steps: steps.filter((waiting) => !waiting.isDraft || waiting === last) };
}

/** Without their times, the server keeps answers but never counts them. */
function voided({ seq }: NextItem, steps: Waiting[]): LateSteps {
  return { seq, steps: steps.filter(isAnswer).map(({ step }) => ({ step })) };
}
