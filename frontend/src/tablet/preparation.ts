/** A preparation's life on the tablet, and the examiner's PIN. */
import type { Schemas } from "../api/client";
import { noteInUse } from "./inUse";
import { makeLock, openLock } from "./sealing";
import { change, type Preparation, read } from "./storage";

const FREE_TRIES = 5;
const FIRST_WAIT_MS = 30_000;
const LONGEST_WAIT_MS = 3_600_000;

export const isExpired = ({ expiresAt, clockLag }: Preparation) =>
  Date.parse(expiresAt) <= Date.now() + clockLag;

/** Undefined once it has expired, even before it is forgotten. */
export async function currentPreparation(): Promise<Preparation | undefined> {
  const found = await read(({ preparation }) => preparation.get("only"));
  return found && !isExpired(found) ? found : undefined;
}

export async function keepPreparation(
  tablet: Schemas["CreatedTablet"],
  examinerId: string,
  pin: string,
): Promise<Preparation> {
  const preparation = {
    sender: { id: tablet.id, token: tablet.token, serverKey: tablet.public_key },
    name: tablet.name,
    examinerId,
    expiresAt: tablet.expires_at,
    clockLag: Date.parse(tablet.created_at) - Date.now(),
    lock: await makeLock(pin),
    wrongPins: 0,
    lastWrongAt: 0,
  };
  await forgetPreparation();
  noteInUse(true);
  await change((stores) => stores.preparation.put(preparation, "only"));
  return preparation;
}

/** The PIN's key goes, with all that it opened. Unsent logs stay, and so does a test under way. */
export function forgetPreparation(id?: string): Promise<void> {
  return change(async (stores) => {
    if (id && (await stores.preparation.get("only"))?.sender.id !== id) return;
    const { preparation, places, sitting, scores } = stores;
    await Promise.all([preparation, places, sitting, scores].map((store) => store.clear()));
    const needed = (await stores.test.get("only"))?.test.definition_hash;
    for (const hash of await stores.definitions.getAllKeys()) {
      if (hash !== needed) await stores.definitions.delete(hash);
    }
  });
}

/** It doubles with each wrong PIN. Wiping the tablet would let any child end the examiner's day. */
function waitAfterWrongPins({ wrongPins, lastWrongAt }: Preparation): number {
  if (wrongPins < FREE_TRIES) return 0;
  const wait = Math.min(FIRST_WAIT_MS * 2 ** (wrongPins - FREE_TRIES), LONGEST_WAIT_MS);
  return Math.max(0, wait - Math.abs(Date.now() - lastWrongAt));
}

function countPins(count: (before: number) => number) {
  return change(async ({ preparation }) => {
    const found = await preparation.get("only");
    if (!found) return;
    const counted = { wrongPins: count(found.wrongPins), lastWrongAt: Date.now() };
    await preparation.put({ ...found, ...counted }, "only");
  });
}

/** The key lives in the page's memory alone. */
export async function unlock(pin: string): Promise<CryptoKey | "wrong" | { waitMs: number }> {
  const preparation = await currentPreparation();
  if (!preparation) return "wrong";
  const waitMs = waitAfterWrongPins(preparation);
  if (waitMs > 0) return { waitMs };
  // Before the check, so that closing the page in time gains no try.
  await countPins((before) => before + 1);
  const key = await openLock(preparation.lock, pin);
  if (key) await countPins(() => 0);
  return key ?? "wrong";
}
