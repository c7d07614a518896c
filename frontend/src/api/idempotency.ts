import type { Middleware } from "openapi-fetch";

/** The key of each POST that may have reached the server, and has had no verdict yet. */
const unanswered = new Map<string, string>();
const contents = new WeakMap<Request, string>();

/** `crypto.randomUUID` is missing over plain HTTP, which a school's network may use. */
export function newKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The next form may be filled in alike for another person, and is no second try. */
export function forgetUnanswered(): void {
  unanswered.clear();
}

/**
 * Gives every POST an `Idempotency-Key`. The same request keeps its key until the server has
 * answered it, so neither a second click nor a new try after a lost reply creates anything twice.
 */
export const idempotency: Middleware = {
  async onRequest({ request }) {
    // Signing in makes no record, and a refused password must not stay in memory.
    if (request.method !== "POST" || request.url.endsWith("/auth/token")) return;
    const content = `${request.url} ${await request.clone().text()}`;
    const key = unanswered.get(content) ?? newKey();
    unanswered.set(content, key);
    contents.set(request, content);
    request.headers.set("Idempotency-Key", key);
  },
  onResponse({ request, response }) {
    // These come from a proxy, or before the key is looked at, and say nothing of an earlier try.
    if (response.status >= 500 || [401, 429].includes(response.status)) return;
    unanswered.delete(contents.get(request) ?? "");
  },
};
