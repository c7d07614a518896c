import { newKey } from "../api/idempotency";

/** What this browser knows of one person at one open link. */
export interface Kept {
  /** Stored before the first request, so that a lost reply still finds its person. */
  requestId: string;
  returnCode?: string;
}

const keyOf = (link: string, panelId: string | null) =>
  `halfsplit.walk-in.${link}.${panelId?.toLowerCase() ?? ""}`;

export function keptFor(link: string, panelId: string | null) {
  const key = keyOf(link, panelId);
  const read = () => JSON.parse(localStorage.getItem(key) ?? "null") as Kept | null;
  const keep = (kept: Kept) => (localStorage.setItem(key, JSON.stringify(kept)), kept);
  return {
    returnCode: () => read()?.returnCode,
    requestId: () => (read() ?? keep({ requestId: newKey() })).requestId,
    keepCode: (returnCode: string) => keep({ requestId: newKey(), returnCode }),
    forget: () => localStorage.removeItem(key),
  };
}
