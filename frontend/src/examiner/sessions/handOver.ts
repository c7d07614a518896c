import { forgetSignIn, revokeSignIn } from "../../api/signIn";
import type { Session } from "./records";

/**
 * Gives this device to the test-taker, who must find no way back to the records.
 * Nothing happens unless the server has revoked the examiner's sign-in.
 */
export async function handOverTo(link: string): Promise<void> {
  await revokeSignIn();
  document.body.hidden = true;
  // Every tab answers this by dropping its screens and its cache of records.
  forgetSignIn();
  location.replace(`/run${new URL(link, location.href).hash}&here=1`);
}

export function handOver({ id, language }: Pick<Session, "id" | "language">, token: string) {
  return handOverTo(`#${new URLSearchParams({ session: id, token, lang: language })}`);
}
