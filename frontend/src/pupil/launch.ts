const KEY = "halfsplit.launched";

/** A token from a learning platform stays with its tab, since the computer may be the school's. */
export const launchedToken = () => sessionStorage.getItem(KEY);

export function enterLaunched(token: string): void {
  sessionStorage.setItem(KEY, token);
  location.replace("/join");
}
