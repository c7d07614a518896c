/** A test's log, as the server's `offline/schemas.py` reads it. */
import { deviceKind } from "../runner/session/device";
import { seal } from "./sealing";
import { change, type OpenTest, read, type Unsent } from "./storage";

type About = Pick<OpenTest, "sender" | "test" | "beganAt" | "newcomer">;

interface Content {
  seq?: number;
  entries?: string[];
  has_ended?: boolean;
  notes?: OpenTest["notes"];
  late?: unknown[];
  skipped?: boolean;
}

export async function sealedLog(about: About, content: Content): Promise<Unsent> {
  const { sender, test, beganAt, newcomer } = about;
  const log = {
    version: 1,
    voucher: test.voucher,
    began_at: new Date(beganAt).toISOString(),
    device: deviceKind(),
    newcomer,
    ...content,
  };
  const sealed = await seal(sender.serverKey, log);
  return { sender, sealed, sessionId: test.session_id, isTest: content.skipped === undefined };
}

/**
 * Before the tablet goes to someone else. A test that is unfinished is sealed as it stands, and can
 * be taken up online.
 */
export async function putAway(but: { sessionId?: string; placeId?: string } = {}): Promise<void> {
  const { open, entries } = await read(async (stores) => ({
    open: await stores.test.get("only"),
    entries: await stores.entries.getAll(),
  }));
  const goes = open && open.test.session_id !== but.sessionId;
  const isOwed = goes && open.isLocal && (entries.length > 0 || open.notes.length > 0);
  const log = isOwed && (await sealedLog(open, { entries, notes: open.notes }));
  const isDone = await change(async (stores) => {
    if ((await stores.test.get("only"))?.revision !== open?.revision) return false;
    if (log) await stores.unsent.add(log);
    if (goes) await Promise.all([stores.test.clear(), stores.entries.clear()]);
    const sitting = await stores.sitting.get("only");
    if (sitting && sitting.placeId !== but.placeId) await stores.sitting.clear();
    return true;
  });
  if (!isDone) await putAway(but);
}
