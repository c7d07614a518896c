/** A sitting that began online goes on at the tablet's own door when the network drops. */
import { ApiError, unwrap } from "../api/client";
import type { Door } from "../runner/sitting/door";
import { TESTS } from "./addresses";
import { putAway } from "./logs";
import { keepPlace, withoutTest } from "./places";
import { currentPreparation } from "./preparation";
import { asTablet, sendLogs } from "./sending";
import { change, read } from "./storage";

const TIMEOUT_MS = 4000;

export async function withStandby(online: Door, placeId: string, token: string): Promise<Door> {
  const open = await read(({ test }) => test.get("only"));
  const isItsOwn = open?.placeId === placeId && open.next.status === "running";
  await putAway({ placeId, sessionId: isItsOwn ? open.test.session_id : undefined });
  let copied = "";

  async function goOnHere(): Promise<void> {
    if (!(await read(({ sitting }) => sitting.get("only")))) return;
    location.replace(TESTS);
    await new Promise(() => undefined);
  }

  async function orHere<Reply>(asked: Promise<Reply>): Promise<Reply> {
    const timer = setTimeout(() => void goOnHere(), TIMEOUT_MS);
    try {
      return await asked.finally(() => clearTimeout(timer));
    } catch (error) {
      if (!(error instanceof ApiError) || error.status >= 500) await goOnHere();
      throw error;
    }
  }

  async function copy(): Promise<void> {
    const preparation = await currentPreparation();
    if (!preparation) return;
    const body = { token, known: await read(({ definitions }) => definitions.getAllKeys()) };
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const asked = asTablet(preparation.sender).POST("/api/v1/tablet/sitting", { body, signal });
    await keepPlace(preparation, await unwrap(asked), "under_way");
  }

  // The server would offer a test again if it had not heard of it.
  if (isItsOwn && open.isLocal) await goOnHere();
  await orHere(sendLogs()).catch(() => undefined);

  return {
    async read() {
      const door = await orHere(online.read());
      const standing = JSON.stringify([door.waiting, door.tests_ended]);
      if (!door.at_home && standing !== copied) {
        await copy().then(
          () => (copied = standing),
          () => undefined,
        );
      }
      return door;
    },
    begin: (door) =>
      orHere(
        online.begin(door, async () => {
          if (door.resuming) return;
          await change(async ({ places }) => {
            const place = await places.get(placeId);
            const begun = door.waiting.find(({ skipped }) => !skipped);
            if (place) await places.put(withoutTest(place, begun?.key), placeId);
          });
        }),
      ),
    change: (key, wanted) => online.change(key, wanted),
  };
}
