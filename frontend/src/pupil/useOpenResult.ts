import { useEffect, useLayoutEffect, useRef, useState } from "react";

/** A result has its own place in the history, so that Back returns to the quiz that it was of. */
export function useOpenResult() {
  const [session, setSession] = useState<string>();
  const listTop = useRef<number>(undefined);

  useEffect(() => {
    const close = () => setSession(undefined);
    addEventListener("popstate", close);
    return () => removeEventListener("popstate", close);
  }, []);

  useLayoutEffect(() => {
    if (!session && listTop.current !== undefined) scrollTo(0, listTop.current);
  }, [session]);

  function open(session: string) {
    listTop.current = scrollY;
    history.pushState(null, "");
    setSession(session);
  }

  return [session, open] as const;
}
