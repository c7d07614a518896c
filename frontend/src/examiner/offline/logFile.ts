/** Unsent logs as a file. They stay sealed, so only their own server can read it. */
import type { Schemas } from "../../api/client";
import { bodyOf } from "../../tablet/sending";
import type { Unsent } from "../../tablet/storage";
import { today } from "../shell/dates";
import { saveFile } from "../shell/download";

const FORMAT = "halfsplit-offline-tests";
const MOST_BYTES = 200 * 2 ** 20;

export function saveLogs(logs: Unsent[]): void {
  const content = JSON.stringify({ format: FORMAT, version: 1, logs: logs.map(bodyOf) });
  saveFile(new Blob([content], { type: "application/json" }), `${FORMAT}-${today()}.json`);
}

/** Null for any other file, and for one that was cut short. */
export async function readLogs(file: File): Promise<Schemas["SealedLog"][] | null> {
  if (file.size > MOST_BYTES) return null;
  const found: { format?: unknown; logs?: unknown } | null = await new Response(file)
    .json()
    .catch(() => null);
  return found?.format === FORMAT && Array.isArray(found.logs) ? found.logs : null;
}
