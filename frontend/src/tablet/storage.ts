/**
 * All that a prepared tablet stores. Only the sitting and the test that are under way can be read
 * without the PIN. A later release must go on reading these shapes.
 */
import {
  type DBSchema,
  type IDBPDatabase,
  type IDBPTransaction,
  openDB,
  type StoreNames,
} from "idb";

import type { Schemas } from "../api/client";
import type { NextItem, Outcome, Step } from "../runner/session/types";
import type { Provisional } from "./engine";
import type { PinLock, Sealed } from "./sealing";

export type OfflineTest = Schemas["OfflineTest"];

/** Whom logs are sealed to and sent as. It goes with each, and so outlives the preparation. */
export interface Sender {
  id: string;
  token: string;
  serverKey: string;
}

export interface Preparation {
  sender: Sender;
  name: string;
  examinerId: string;
  expiresAt: string;
  /** Add it to this device's clock for the server's. */
  clockLag: number;
  lock: PinLock;
  wrongPins: number;
  lastWrongAt: number;
}

export interface Person {
  code: string;
  age_years: number;
}

export type Plan = Pick<
  Schemas["OfflinePlace"],
  "language" | "presentation" | "adult_guide_from" | "rest_seconds" | "tests"
> & { newcomer?: Person };

/** A sitting. Without a `person` it is blank, or else a colleague's that began online. */
export interface Place {
  id: string;
  personId: string;
  isBlank: boolean;
  person: Sealed<Person> | null;
  plan: Sealed<Plan>;
  waiting: Schemas["DoorTest"][];
  onlineOnly: Schemas["DoorTest"][];
  testsBegun: number;
  lastEndedAt: number;
}

export interface OpenTest {
  /** Raised at each change, so that a second tab cannot write over the first. */
  revision: number;
  sender: Sender;
  test: Pick<OfflineTest, "session_id" | "title" | "voucher" | "definition_hash" | "setup">;
  placeId: string | null;
  personId: string;
  person: Sealed<Person> | null;
  newcomer?: Person;
  /** By the server's clock, and by this device's. */
  beganAt: number;
  beganHereAt: number;
  serverMs: number;
  shown: string | null;
  next: NextItem;
  last?: { step: Step; outcome: Outcome };
  /** False while the server gives the test, and this is only a copy. */
  isLocal: boolean;
  /** Steps that the server has taken, and the tablet's engine not yet. */
  behind: { step: Step; at: number; next: NextItem }[];
  notes: { key: string; made_at: string; body: Schemas["NewObservation"] }[];
}

export interface Score {
  personId: string;
  sessionId: string;
  person: Sealed<Person>;
  found: Sealed<Provisional & { instrument: string; title: string | null; endedAt: number }>;
}

export interface Unsent {
  sender: Sender;
  sealed: string;
  sessionId: string;
  /** False for a skip in a sitting's menu. */
  isTest: boolean;
  /** Why the server would not take it. */
  refusal?: string;
}

interface Schema extends DBSchema {
  preparation: { key: "only"; value: Preparation };
  definitions: { key: string; value: Schemas["OfflineDefinition"] };
  places: { key: string; value: Place };
  sitting: { key: "only"; value: { placeId: string; plan: Plan } };
  test: { key: "only"; value: OpenTest };
  entries: { key: number; value: string };
  scores: { key: number; value: Score };
  unsent: { key: number; value: Unsent };
}

const STORES: StoreNames<Schema>[] = [
  "preparation",
  "definitions",
  "places",
  "sitting",
  "test",
  "entries",
  "scores",
  "unsent",
];

export type Stores = {
  [Name in StoreNames<Schema>]: ReturnType<typeof storeOf<Name>>;
};

const storeOf = <Name extends StoreNames<Schema>>(
  transaction: IDBPTransaction<Schema, StoreNames<Schema>[], "readwrite">,
  name: Name,
) => transaction.objectStore(name);

const CHANGED = "halfsplit:tablet";

const connect = (): Promise<IDBPDatabase<Schema>> =>
  openDB<Schema>("halfsplit-tablet", 1, {
    upgrade(created) {
      for (const name of STORES) {
        created.createObjectStore(name, { autoIncrement: name === "scores" || name === "unsent" });
      }
    },
  });

/** A connection for each use, since Safari closes those of a page that was in the background. */
export async function read<Result>(work: (stores: Stores) => Promise<Result>): Promise<Result> {
  const database = await connect();
  const transaction = database.transaction(STORES, "readwrite", { durability: "strict" });
  const stores = Object.fromEntries(STORES.map((name) => [name, storeOf(transaction, name)]));
  const aborting = (error: unknown) => {
    if (!transaction.error) transaction.abort();
    throw error;
  };
  try {
    return (await Promise.all([work(stores as Stores).catch(aborting), transaction.done]))[0];
  } finally {
    database.close();
  }
}

/** All or nothing, and on the disk when it resolves. `work` may wait only for these stores. */
export async function change<Result>(work: (stores: Stores) => Promise<Result>): Promise<Result> {
  const result = await read(work);
  dispatchEvent(new Event(CHANGED));
  return result;
}

export function watchStorage(listener: () => void): () => void {
  addEventListener(CHANGED, listener);
  return () => removeEventListener(CHANGED, listener);
}

export async function keepDefinitions(stores: Stores, kit: Schemas["OfflineKit"]): Promise<void> {
  for (const [hash, each] of Object.entries(kit.definitions)) {
    await stores.definitions.put(each, hash);
  }
}
