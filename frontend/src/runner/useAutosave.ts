import { useEffect, useRef, useState } from "react";

/** Arrow keys pass over options on their way, and those must not count as chosen. */
const SETTLED_MS = 1000;

/** Calls `save` once `written` has changed and then stood for a moment, or the page is hidden. */
export function useAutosave(written: string, active: boolean, save: () => void): void {
  const [saved, setSaved] = useState(written);
  const latestSave = useRef(save);
  useEffect(() => {
    latestSave.current = save;
  });

  useEffect(() => {
    if (!active || written === saved) return;
    function settle() {
      latestSave.current();
      setSaved(written);
    }
    const timer = setTimeout(settle, SETTLED_MS);
    addEventListener("visibilitychange", settle, { capture: true, once: true });
    return () => {
      clearTimeout(timer);
      removeEventListener("visibilitychange", settle, { capture: true });
    };
  }, [active, written, saved]);
}
