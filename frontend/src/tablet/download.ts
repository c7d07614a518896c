import { DOWNLOAD_CHANNEL } from "./addresses";

/** Browsers keep all three from a page that came by plain HTTP. */
export const canWorkOffline = () =>
  isSecureContext && "serviceWorker" in navigator && "WebAssembly" in window;

/** Resolves once this build is whole on the device. `onProgress` gets a share from 0 to 1. */
export async function downloadBuild(onProgress: (share: number) => void): Promise<void> {
  const progress = new BroadcastChannel(DOWNLOAD_CHANNEL);
  progress.onmessage = ({ data }: MessageEvent<number>) => onProgress(data);
  try {
    const registration = await navigator.serviceWorker.register("/service-worker.js");
    if (!registration.installing) await registration.update();
    const newest = registration.installing ?? registration.waiting ?? registration.active;
    while (newest?.state !== "activated") {
      // The same error as from `fetch`, since the network is the usual cause.
      if (!newest || newest.state === "redundant") throw new TypeError("The download failed.");
      await new Promise((wake) => newest.addEventListener("statechange", wake, { once: true }));
    }
  } finally {
    progress.close();
  }
}

export async function removeBuild(): Promise<void> {
  await (await navigator.serviceWorker.getRegistration())?.unregister();
  for (const name of await caches.keys()) await caches.delete(name);
}
