import { type Schemas, unwrap } from "../../api/client";
import { downloadBuild } from "../../tablet/download";
import { engine, EngineFailed, stopEngine } from "../../tablet/engine";
import { keepPlace } from "../../tablet/places";
import { currentPreparation, keepPreparation } from "../../tablet/preparation";
import { sendLogs } from "../../tablet/sending";
import { change, type Preparation, read } from "../../tablet/storage";
import { api } from "../api";
import { addSitting } from "../sittings/records";
import { ofTablet } from "./records";

interface Wanted {
  examinerId: string;
  name: string;
  pin: string;
  days: number;
  sittings: string[];
  people: string[];
  blanks: number;
  battery?: Schemas["SavedBattery"];
}

export interface Listener {
  progress(stage: "download" | "places", share: number): void;
  /** So that a second try after a failure does none of it twice. */
  planned(personId: string, sittingId: string): void;
  blankKept(): void;
}

async function preparationFor({ examinerId, name, pin, days }: Wanted): Promise<Preparation> {
  const current = await currentPreparation();
  if (!current) {
    const created = await unwrap(api.POST("/api/v1/tablets", { body: { name, days } }));
    return keepPreparation(created, examinerId, pin);
  }
  const renewal = { ...ofTablet(current.sender.id), body: { days } };
  const { expires_at } = await unwrap(api.PATCH("/api/v1/tablets/{tablet_id}", renewal));
  const renewed = { ...current, expiresAt: expires_at };
  await change(({ preparation }) => preparation.put(renewed, "only"));
  return renewed;
}

/** "Ready" means that this device's engine has begun each test, with the server's first item. */
async function tryOut({ tests, definitions }: Schemas["OfflinePlace"], tried: Set<string>) {
  for (const { definition_hash: hash, setup, shown } of tests) {
    if (tried.has(hash)) continue;
    const definition = definitions[hash] ?? (await read((stores) => stores.definitions.get(hash)));
    await engine.open(definition?.stored ?? "", setup, []);
    if (!(await engine.wouldShow(shown ?? ""))) throw new EngineFailed("Its first item differs.");
    tried.add(hash);
  }
}

export async function prepare(wanted: Wanted, listener: Listener): Promise<void> {
  // Asked first, since some browsers grant it only just after a tap.
  void navigator.storage?.persist?.();
  await downloadBuild((share) => listener.progress("download", share));
  // The server must know what was given here, or it would hand those tests out again.
  await sendLogs();
  const preparation = await preparationFor(wanted);
  const tablet_id = preparation.sender.id;
  const { tests = [], rest_seconds } = wanted.battery ?? {};
  const [sittings, tried] = [[...wanted.sittings], new Set<string>()];
  const total = sittings.length + wanted.people.length + wanted.blanks;
  let done = 0;

  async function keep(
    as: "planned" | "blank",
    pack: (known: string[]) => Promise<Schemas["OfflinePlace"]>,
  ) {
    listener.progress("places", done++ / total);
    const place = await pack(await read(({ definitions }) => definitions.getAllKeys()));
    await tryOut(place, tried);
    await keepPlace(preparation, place, as);
  }

  try {
    for (const test_taker_id of wanted.people) {
      const { id } = await addSitting({ test_taker_id, tests, rest_seconds });
      sittings.push(id);
      listener.planned(test_taker_id, id);
    }
    for (const sitting_id of sittings) {
      await keep("planned", (known) =>
        unwrap(
          api.POST("/api/v1/tablets/{tablet_id}/sittings/{sitting_id}", {
            params: { path: { tablet_id, sitting_id } },
            body: { known },
          }),
        ),
      );
    }
    for (let count = 0; count < wanted.blanks; count++) {
      await keep("blank", (known) =>
        unwrap(
          api.POST("/api/v1/tablets/{tablet_id}/blank-places", {
            ...ofTablet(tablet_id),
            body: { known, tests, rest_seconds },
          }),
        ),
      );
      listener.blankKept();
    }
  } finally {
    stopEngine();
  }
}
