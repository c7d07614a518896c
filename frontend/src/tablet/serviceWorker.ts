/// <reference lib="webworker" />
/**
 * Keeps a whole build on a prepared tablet. Workbox's precache would delete the last build's files
 * as the next takes over, and a test that is open then may still need them.
 */
import { createPartialResponse } from "workbox-range-requests";

import { DOWNLOAD_CHANNEL, HOME, TESTS } from "./addresses";

declare const self: ServiceWorkerGlobalScope;
declare const BUILD: { id: string; entry: string; sizes: Record<string, number> };

const CACHE = `halfsplit-${BUILD.id}`;
const PAGE = "/index.html";
const HASHED = /^\/(assets|engine)\//;
const AT_ONCE = 6;
// Bad Wi-Fi more often hangs than fails.
const PAGE_PATIENCE_MS = 3000;

const kept = (address: string, cacheName?: string) =>
  caches.match(address, { ignoreVary: true, cacheName });

async function fetched(address: string): Promise<Response> {
  const earlier = HASHED.test(address) && (await kept(address));
  const response = earlier || (await fetch(address, { cache: "no-store" }));
  if (!response.ok) throw new Error(`${address} gave ${response.status}.`);
  return response;
}

async function download(): Promise<void> {
  const [cache, progress] = [await caches.open(CACHE), new BroadcastChannel(DOWNLOAD_CHANNEL)];
  const waiting = Object.entries(BUILD.sizes).filter(([address]) => address !== PAGE);
  const total = waiting.reduce((sum, [, size]) => sum + size, 0);
  let done = 0;
  async function work() {
    for (let file = waiting.pop(); file; file = waiting.pop()) {
      await cache.put(file[0], await fetched(file[0]));
      progress.postMessage((done += file[1]) / total);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  // Last, so that a cache with a page is whole. In a rolling upgrade it may be another build's.
  const page = await fetched(PAGE);
  if (!(await page.clone().text()).includes(BUILD.entry)) throw new Error("The build changed.");
  await cache.put(PAGE, page);
}

/** All but this build and the last whole one. */
async function tidy(): Promise<void> {
  let hasLast = false;
  for (const name of (await caches.keys()).reverse().filter((it) => it !== CACHE)) {
    if (!hasLast && (await kept(PAGE, name))) hasLast = true;
    else await caches.delete(name);
  }
}

async function page(request: Request, path: string): Promise<Response> {
  const own = await kept(PAGE, CACHE);
  if (!own) return fetch(request);
  if (path === HOME || path === TESTS) return own;
  const late = new Promise<null>((resolve) => setTimeout(resolve, PAGE_PATIENCE_MS, null));
  const response = await Promise.race([fetch(request).catch(() => null), late]);
  if (response && response.status < 500) return response;
  return path === "/run" ? own : Response.redirect(HOME);
}

async function file(request: Request, path: string): Promise<Response> {
  const found = await kept(path, HASHED.test(path) ? undefined : CACHE);
  if (!found) return fetch(request);
  // Safari plays sound only from a source that honours ranges.
  return request.headers.has("range") ? createPartialResponse(request, found) : found;
}

self.addEventListener("install", (event) => {
  event.waitUntil(download().then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => {
  event.waitUntil(tidy().then(() => self.clients.claim()));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.method !== "GET" || /^\/(api|docs)\b/.test(path)) return;
  if (request.destination === "document") event.respondWith(page(request, path));
  else if (HASHED.test(path) || path in BUILD.sizes) event.respondWith(file(request, path));
});
