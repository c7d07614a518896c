const KEY = "halfsplit.tablet";

/** It is prepared, or holds unsent tests. No other device loads the rest of this folder. */
export function isInUse(): boolean {
  try {
    return localStorage.getItem(KEY) !== null;
  } catch {
    // A learning platform's frame may have no storage, and its page must still open.
    return false;
  }
}

export function noteInUse(inUse: boolean): void {
  if (inUse) localStorage.setItem(KEY, "1");
  else localStorage.removeItem(KEY);
}
