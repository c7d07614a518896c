const KEY = "halfsplit.tablet";

/** It is prepared, or holds unsent tests. No other device loads the rest of this folder. */
export const isInUse = () => localStorage.getItem(KEY) !== null;

export function noteInUse(inUse: boolean): void {
  if (inUse) localStorage.setItem(KEY, "1");
  else localStorage.removeItem(KEY);
}
