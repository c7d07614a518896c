/** When the examiner last touched any tab of this browser. */

const ACTIVE_AT = "halfsplit.active-at";
const IDLED = "halfsplit.idled";

export function activeAt(): number {
  const stored = Number(localStorage.getItem(ACTIVE_AT) ?? Date.now());
  if (stored <= Date.now()) return stored;
  // The clock was set back, and nobody would be idle until it had caught up.
  localStorage.setItem(ACTIVE_AT, String(Date.now()));
  return Date.now();
}

export function idleSeconds(): number {
  return Math.max(0, Math.floor((Date.now() - activeAt()) / 1000));
}

export function noteActivity(): void {
  localStorage.setItem(ACTIVE_AT, String(Date.now()));
  localStorage.removeItem(IDLED);
}

/** So that the sign-in screen can say why it is shown. */
export function noteIdleSignOut(): void {
  localStorage.setItem(IDLED, "1");
}

export function wasSignedOutIdle(): boolean {
  return localStorage.getItem(IDLED) !== null;
}
