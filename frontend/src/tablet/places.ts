/** The sittings on a tablet, and the door of the one that is under way. */
import { ApiError, type Schemas } from "../api/client";
import type { Door } from "../runner/sitting/door";
import { putAway, sealedLog } from "./logs";
import { currentPreparation } from "./preparation";
import { seal, unseal } from "./sealing";
import { sendSoon } from "./sending";
import {
  change,
  keepDefinitions,
  type OfflineTest,
  type OpenTest,
  type Person,
  type Place,
  type Plan,
  type Preparation,
  read,
} from "./storage";

export function sealedPerson({ lock }: Preparation, { code, age_years }: Schemas["OfflineKit"]) {
  return code === null || age_years === null ? null : seal(lock.publicKey, { code, age_years });
}

export async function keepPlace(
  preparation: Preparation,
  kit: Schemas["OfflinePlace"],
  as: "planned" | "blank" | "under_way",
): Promise<void> {
  const { language, presentation, adult_guide_from, rest_seconds, tests } = kit;
  const plan: Plan = { language, presentation, adult_guide_from, rest_seconds, tests };
  const place: Place = {
    id: kit.sitting_id,
    personId: kit.test_taker_id,
    isBlank: as === "blank",
    person: await sealedPerson(preparation, kit),
    plan: await seal(preparation.lock.publicKey, plan),
    waiting: kit.waiting,
    onlineOnly: kit.online_only,
    testsBegun: kit.tests_ended,
    lastEndedAt: 0,
  };
  await change(async (stores) => {
    await keepDefinitions(stores, kit);
    await stores.places.put(place, place.id);
    if (as === "under_way") await stores.sitting.put({ placeId: place.id, plan }, "only");
  });
}

/** Gives a blank place to someone. If a test has no form for their age, its name is returned. */
export async function fillPlace(
  { lock }: Preparation,
  key: CryptoKey,
  place: Place,
  newcomer: Person,
): Promise<Schemas["DoorTest"] | undefined> {
  const [blank, age] = [await unseal(key, place.plan), newcomer.age_years];
  const suited = blank.tests.filter((it) => it.min_age <= age && age <= (it.max_age ?? age));
  const unsuited = place.waiting.find(({ key }) => !suited.some((test) => test.key === key));
  if (unsuited) return unsuited;
  const isGrown = age >= blank.adult_guide_from;
  const grown = (shown: Schemas["Presentation"] = {}) =>
    isGrown ? { ...shown, guide: "person" as const } : shown;
  const tests = suited.map((test) => ({
    ...test,
    next: { ...test.next, presentation: grown(test.next.presentation) },
  }));
  const plan = { ...blank, presentation: grown(blank.presentation), tests, newcomer };
  const sealed = {
    person: await seal(lock.publicKey, newcomer),
    plan: await seal<Plan>(lock.publicKey, plan),
  };
  await change(({ places }) => places.put({ ...place, ...sealed, isBlank: false }, place.id));
}

export async function enterPlace(key: CryptoKey, placeId: string): Promise<void> {
  const { place, open } = await read(async (stores) => ({
    place: await stores.places.get(placeId),
    open: await stores.test.get("only"),
  }));
  if (!place) return;
  const plan = await unseal(key, place.plan);
  await putAway({ sessionId: open?.placeId === placeId ? open.test.session_id : undefined });
  await change(({ sitting }) => sitting.put({ placeId, plan }, "only"));
}

export function openTest(
  { sender, clockLag }: Preparation,
  { session_id, title, voucher, definition_hash, setup, ...test }: OfflineTest,
  whose: Pick<OpenTest, "placeId" | "personId" | "person" | "newcomer" | "isLocal">,
): OpenTest {
  const beganHereAt = Date.now() - test.server_ms;
  return {
    ...whose,
    revision: Math.random(),
    sender,
    test: { session_id, title, voucher, definition_hash, setup },
    beganAt: beganHereAt + clockLag,
    beganHereAt,
    serverMs: test.server_ms,
    shown: test.shown,
    next: test.next,
    behind: [],
    notes: [],
  };
}

export const withoutTest = (place: Place, key: number | null | undefined): Place => ({
  ...place,
  waiting: place.waiting.filter((test) => test.key !== key),
  testsBegun: place.testsBegun + 1,
});

async function underWay() {
  const preparation = await currentPreparation();
  return read(async (stores) => {
    const sitting = await stores.sitting.get("only");
    const place = sitting && (await stores.places.get(sitting.placeId));
    if (!preparation || !place) throw new ApiError(401, { code: "token_expired" });
    return { preparation, place, plan: sitting.plan };
  });
}

const toGive = ({ waiting }: Place) => waiting.filter(({ skipped }) => !skipped);

export function localDoor(onBegun: () => void): Door {
  return {
    async read() {
      const { place, plan } = await underWay();
      const rested = Math.abs(Date.now() - place.lastEndedAt) / 1000;
      return {
        id: place.id,
        language: plan.language,
        presentation: plan.presentation,
        at_home: false,
        tests_ended: place.testsBegun,
        tests_left: toGive(place).length,
        resuming: false,
        rest_seconds: Math.max(plan.rest_seconds - rested, 0),
        waiting: place.waiting,
      };
    },
    async begin() {
      const { preparation, place, plan } = await underWay();
      const test = plan.tests.find(({ key }) => key === toGive(place)[0]?.key);
      if (!test) return;
      const { id: placeId, personId, person } = place;
      const whose = { placeId, personId, person, newcomer: plan.newcomer, isLocal: true };
      await change(async (stores) => {
        // A second tap, or a second tab.
        if ((await stores.test.get("only"))?.next.status === "running") return;
        await stores.test.put(openTest(preparation, test, whose), "only");
        await stores.places.put(withoutTest(place, test.key), place.id);
      });
      onBegun();
    },
    async change(key, { skipped, place: position }) {
      const { preparation, place, plan } = await underWay();
      const waiting = [...place.waiting];
      const at = waiting.findIndex((test) => test.key === key);
      const [moved] = at < 0 ? [] : waiting.splice(at, 1);
      const test = plan.tests.find((it) => it.key === key);
      if (!moved || !test) return;
      waiting.splice(position ?? at, 0, { ...moved, skipped: skipped ?? moved.skipped });
      const about = { ...preparation, test, beganAt: Date.now(), newcomer: plan.newcomer };
      const log = skipped != null && (await sealedLog(about, { skipped }));
      await change(async (stores) => {
        await stores.places.put({ ...place, waiting }, place.id);
        if (log) await stores.unsent.add(log);
      });
      sendSoon();
    },
  };
}
