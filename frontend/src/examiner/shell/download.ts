import { unwrap } from "../../api/client";

/** Saves a reply under the server's name for it. A plain link could not carry the token. */
export async function download(
  call: Promise<{ data?: Blob; error?: unknown; response: Response }>,
): Promise<void> {
  const file = await unwrap(call);
  const disposition = (await call).response.headers.get("Content-Disposition") ?? "";
  const name =
    /filename\*=UTF-8''([^;]+)/.exec(disposition) ?? /filename="([^"]+)"/.exec(disposition);
  saveFile(file, decodeURIComponent(name?.[1] ?? ""));
}

export function saveFile(file: Blob, name: string): void {
  const address = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  // Safari reads the file only after it has asked the user.
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
