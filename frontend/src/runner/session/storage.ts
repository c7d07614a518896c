import { openDB, type DBSchema, type IDBPDatabase } from "idb";

import type { Moment } from "./moment";
import type { NextItem, Step } from "./types";

export interface Waiting {
  step: Step;
  made?: Moment;
  /** An answer after which the same item stays on screen. */
  isDraft?: boolean;
}

/** Steps that the log cannot take. `seq` is the number that the first would have had. */
export interface LateSteps {
  seq: number;
  steps: Waiting[];
}

export interface Queue {
  /** The server's last word. The first waiting step is numbered `confirmed.seq`. */
  confirmed: NextItem;
  waiting: Waiting[];
  /** Handed over when the session has ended. */
  late: LateSteps[];
  /** The item that follows these steps has not been on this screen. */
  unseen: boolean;
}

/** Release 0.1 kept bare steps, and nothing beside them. */
type StoredQueue = Queue | { confirmed: NextItem; waiting: Step[] };

interface Schema extends DBSchema {
  outboxes: { key: string; value: { owner: number; queue: StoredQueue | null } };
}

function upgraded(queue: StoredQueue): Queue {
  if ("late" in queue) return queue;
  return { ...queue, waiting: queue.waiting.map((step) => ({ step })), late: [], unseen: false };
}

const connect = () =>
  openDB<Schema>("halfsplit-runner", 1, {
    upgrade: (created) => created.createObjectStore("outboxes"),
  });

/** One session's queue in IndexedDB. Only the tab that claimed it last can write to it. */
export class QueueStorage {
  private readonly owner = Math.random();
  private readonly unfinished = new Set<Pick<IDBTransaction, "abort">>();
  private latest: Queue | null = null;
  private left = false;

  private constructor(
    private database: IDBPDatabase<Schema>,
    private readonly session: string,
  ) {
    addEventListener("pagehide", () => this.leave());
  }

  static async claim(session: string): Promise<{ storage: QueueStorage; queue: Queue | null }> {
    const storage = new QueueStorage(await connect(), session);
    const { store, done } = storage.begin();
    const queue = (await store.get(session))?.queue ?? null;
    await Promise.all([store.put({ owner: storage.owner, queue }, session), done]);
    return { storage, queue: queue && upgraded(queue) };
  }

  /** False if another tab has taken over. */
  async save(queue: Queue): Promise<boolean> {
    this.latest = queue;
    try {
      return await this.write(queue);
    } catch {
      // Safari closes the connections of a page that was in the background.
      this.database.close();
      if (!this.left) this.database = await connect();
      return this.write(this.latest);
    }
  }

  private async write(queue: Queue): Promise<boolean> {
    // If the page comes back it is loaded afresh, and until then nothing is to be sent.
    if (this.left) return new Promise(() => undefined);
    const { session, owner } = this;
    const { store, done } = this.begin();
    const found = await store.get(session);
    if (found && found.owner !== owner) return false;
    const isOver = queue.confirmed.status !== "running" && queue.late.length === 0;
    await Promise.all([
      isOver ? store.delete(session) : store.put({ owner, queue }, session),
      done,
    ]);
    return true;
  }

  private begin() {
    const transaction = this.database.transaction("outboxes", "readwrite");
    const forget = () => this.unfinished.delete(transaction);
    this.unfinished.add(transaction);
    transaction.done.then(forget, forget);
    return transaction;
  }

  /** After Back, WebKit freezes the page with its locks, and every later page waits for them. */
  private leave(): void {
    this.left = true;
    for (const transaction of this.unfinished) {
      try {
        // WebKit refuses to commit a transaction that began in an earlier task.
        transaction.abort();
      } catch {
        // It is ending already.
      }
    }
    this.database.close();
  }
}
