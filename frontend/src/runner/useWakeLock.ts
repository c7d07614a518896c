import { useEffect } from "react";

/** Keeps the screen on while someone thinks. Browsers offer this only over HTTPS, and not in a frame. */
export function useWakeLock(wanted: boolean): void {
  useEffect(() => {
    if (!wanted || !("wakeLock" in navigator) || window !== top) return;
    const listening = new AbortController();
    const { signal } = listening;
    let lock: WakeLockSentinel | null = null;
    let asking = false;

    async function hold() {
      if (asking || document.hidden || (lock && !lock.released)) return;
      asking = true;
      lock = await navigator.wakeLock.request().catch(() => null);
      asking = false;
      if (signal.aborted) await lock?.release();
    }

    void hold();
    // Safari refuses until the page has been touched, and a hidden page loses its lock.
    for (const event of ["pointerup", "keydown", "visibilitychange"]) {
      document.addEventListener(event, () => void hold(), { signal, capture: true });
    }
    return () => {
      listening.abort();
      void lock?.release();
    };
  }, [wanted]);
}
