/** Whenever the server can be reached: logs go up in order, and the tablet learns what to forget. */
import { ApiError, type Schemas, unwrap } from "../api/client";
import { apiFor } from "../runner/session/token";
import { forgetPreparation, isExpired } from "./preparation";
import { change, read, type Sender, type Unsent } from "./storage";

export type Post = (body: Schemas["SealedLog"]) => Promise<Schemas["LogReceipt"]>;

const EVERY_MS = 20_000;
const TIMEOUT_MS = 120_000;

export const asTablet = ({ token }: Sender) => apiFor(token);

export const bodyOf = ({ sender, sealed }: Unsent) => ({ tablet_id: sender.id, sealed });

export const postLog = (log: Unsent, timeout = TIMEOUT_MS) =>
  unwrap(
    asTablet(log.sender).POST("/api/v1/tablet/logs", {
      body: bodyOf(log),
      signal: AbortSignal.timeout(timeout),
    }),
  );

/** Our own server has refused this one log, so those after it need not wait. */
const isRefusal = (error: unknown): error is ApiError =>
  error instanceof ApiError &&
  error.code !== undefined &&
  [401, 409, 413, 422].includes(error.status);

/** Throws if the server cannot be reached. A log leaves the tablet only with the server's receipt. */
export async function sendLogs(post?: Post): Promise<void> {
  await navigator.locks.request("halfsplit.sending", async () => {
    for (const key of await read(({ unsent }) => unsent.getAllKeys())) {
      const log = await read(({ unsent }) => unsent.get(key));
      if (!log) continue;
      try {
        const { fate } = await (post ? post(bodyOf(log)) : postLog(log));
        // A Wi-Fi portal can answer anything with 200.
        if (!fate) throw new TypeError("That was not the server's receipt.");
        await change(({ unsent }) => unsent.delete(key));
      } catch (error) {
        if (!isRefusal(error)) throw error;
        await change(({ unsent }) => unsent.put({ ...log, refusal: error.code }, key));
      }
    }
  });
}

async function checkIn(): Promise<void> {
  const { preparation, held } = await read(async (stores) => ({
    preparation: await stores.preparation.get("only"),
    held: [
      ...(await stores.places.getAll()).map((it) => ({ sitting_id: it.id, person: it.personId })),
      ...(await stores.scores.getAll()).map((it) => ({ sitting_id: null, person: it.personId })),
    ],
  }));
  if (!preparation) return;
  const distinct = new Map(held.map((it) => [it.sitting_id ?? it.person, it]));
  const places = [...distinct.values()].map(({ sitting_id, person }) => ({
    sitting_id,
    test_taker_id: person,
  }));
  const signal = AbortSignal.timeout(EVERY_MS);
  const standing = await unwrap(
    asTablet(preparation.sender).POST("/api/v1/tablet/check-in", { body: { places }, signal }),
  );
  if (standing.state !== "ready") return forgetPreparation(preparation.sender.id);
  await change(async (stores) => {
    const current = await stores.preparation.get("only");
    if (current?.sender.id !== preparation.sender.id) return;
    const clockLag = Date.parse(standing.now) - Date.now();
    await stores.preparation.put({ ...current, expiresAt: standing.expires_at, clockLag }, "only");
    const gone = new Set(standing.people_gone);
    for (const place of await stores.places.getAll()) {
      const isLeft = ({ key }: { key: number }) =>
        standing.waiting[place.id]?.includes(key) ?? true;
      const [waiting, onlineOnly] = [place.waiting.filter(isLeft), place.onlineOnly.filter(isLeft)];
      if (gone.has(place.personId)) await stores.places.delete(place.id);
      else await stores.places.put({ ...place, waiting, onlineOnly }, place.id);
    }
    for await (const score of stores.scores) {
      if (gone.has(score.value.personId)) await score.delete();
    }
  });
}

async function synchronise(): Promise<void> {
  const preparation = await read((stores) => stores.preparation.get("only"));
  if (preparation && isExpired(preparation)) await forgetPreparation(preparation.sender.id);
  // First, so that a log that the server cannot take holds up no revocation.
  await checkIn().catch(() => undefined);
  await sendLogs();
}

export const sendSoon = () => void synchronise().catch(() => undefined);

/** Safari has no Background Sync, so this works only while a page is open. */
export function keepSending(): void {
  sendSoon();
  setInterval(sendSoon, EVERY_MS);
  addEventListener("online", sendSoon);
}
