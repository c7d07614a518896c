import type { Schemas } from "./client";

const keyOf = (state: string) => `halfsplit.proof.${state}`;

/** The tab's storage works in a frame, where a cookie would be withheld. */
export function depart({ url, state, proof }: Schemas["Departure"]): void {
  sessionStorage.setItem(keyOf(state), proof);
  location.replace(url);
}

/** Empty if another browser or tab set out, which the server refuses. */
export function takeProof(state: string): string {
  const proof = sessionStorage.getItem(keyOf(state)) ?? "";
  sessionStorage.removeItem(keyOf(state));
  return proof;
}
