import { useCallback, useEffect } from "react";

import { type Schemas, unwrap } from "../../api/client";
import { currentPreparation } from "../../tablet/preparation";
import { read, watchStorage } from "../../tablet/storage";
import { useLoaded } from "../../ui/useLoaded";
import { api } from "../api";

export const ofTablet = (tablet_id: string) => ({ params: { path: { tablet_id } } });

export const importLog = (body: Schemas["SealedLog"]) =>
  unwrap(api.POST("/api/v1/offline-logs", { body }));

export const revokeTablet = (id: string) =>
  unwrap(api.DELETE("/api/v1/tablets/{tablet_id}", ofTablet(id)));

async function readTablet() {
  const held = await read(async (stores) => ({
    places: await stores.places.getAll(),
    scores: await stores.scores.getAll(),
    unsent: await stores.unsent.getAll(),
    open: await stores.test.get("only"),
  }));
  return {
    ...held,
    open: held.open?.next.status === "running" ? held.open : undefined,
    preparation: await currentPreparation(),
    isPersistent: (await navigator.storage?.persisted?.()) ?? false,
  };
}

export type OnTablet = Awaited<ReturnType<typeof readTablet>>;

/** What this device holds, as it changes. */
export function useTablet() {
  const { data, error, reload } = useLoaded(useCallback(readTablet, []));
  useEffect(() => watchStorage(reload), [reload]);
  if (error) throw error;
  return data;
}
