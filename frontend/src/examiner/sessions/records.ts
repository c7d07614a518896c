import { queryOptions } from "@tanstack/react-query";

import { type Schemas, unwrap } from "../../api/client";
import { api, PAGE_SIZE } from "../api";

export type Session = Schemas["Session"];

export interface SessionFilter {
  test_taker_id?: string;
  instrument?: string;
  status?: Session["status"];
  since?: string;
  before?: string;
  search?: string;
}

export const WATCH_INTERVAL_MS = 4000;

/** Read again and again for as long as it is running. */
export function sessionQuery(id: string) {
  const params = { path: { session_id: id } };
  return queryOptions({
    queryKey: ["sessions", id],
    queryFn: () => unwrap(api.GET("/api/v1/sessions/{session_id}", { params })),
    refetchInterval: ({ state }) => state.data?.status === "running" && WATCH_INTERVAL_MS,
  });
}

export function sessionsQuery(filter: SessionFilter, offset = 0) {
  const query = { ...filter, offset, limit: PAGE_SIZE };
  return queryOptions({
    queryKey: ["sessions", query],
    queryFn: () => unwrap(api.GET("/api/v1/sessions", { params: { query } })),
  });
}

export function issueToken(id: string, body: Schemas["TokenRequest"] = {}) {
  const params = { path: { session_id: id } };
  return unwrap(api.POST("/api/v1/sessions/{session_id}/token", { params, body }));
}
