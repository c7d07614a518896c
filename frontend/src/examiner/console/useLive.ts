import { useQuery, useQueryClient } from "@tanstack/react-query";

import { type Schemas, unwrap } from "../../api/client";
import { api } from "../api";

const POLL_MS = 400;

/** The session as it stands, with the `progress` of the last reply that had any. */
export function useLive(session_id: string) {
  const queries = useQueryClient();
  return useQuery({
    queryKey: ["console", session_id],
    async queryFn({ queryKey }) {
      const last = queries.getQueryData<Schemas["Console"]>(queryKey);
      const params = { path: { session_id }, query: { known_seq: last?.seq } };
      const now = await unwrap(api.GET("/api/v1/sessions/{session_id}/console", { params }));
      return { ...now, progress: now.progress ?? last?.progress ?? null };
    },
    refetchInterval: ({ state }) => (state.data?.status ?? "running") === "running" && POLL_MS,
    gcTime: 0,
  });
}
