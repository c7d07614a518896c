import { useSuspenseQuery } from "@tanstack/react-query";
import { Navigate } from "@tanstack/react-router";

import { unwrap } from "../../api/client";
import { useMe } from "../access/useMe";
import { api } from "../api";
import type { Purpose } from "../areas";

const LISTS = [
  ["teaching", "/classes"],
  ["research", "/studies"],
] as const;

/** Test-takers, which also offers a first task, unless someone's work is with classes or studies. */
async function homeFor(purposes: Purpose[]): Promise<string> {
  for (const [purpose, path] of purposes.includes("clinic") ? [] : LISTS) {
    if (!purposes.includes(purpose)) continue;
    const { total } = await unwrap(api.GET(`/api/v1${path}`, { params: { query: { limit: 1 } } }));
    if (total > 0) return path;
  }
  return "/test-takers";
}

export function Home() {
  const { purposes } = useMe();
  const { data } = useSuspenseQuery({
    queryKey: ["home"],
    queryFn: () => homeFor(purposes),
    gcTime: 0,
  });
  return <Navigate to={data} replace />;
}
