import { queryOptions } from "@tanstack/react-query";

import { type Schemas, unwrap } from "../../api/client";
import { api, everyPage } from "../api";

export type Sitting = Schemas["Sitting"];

const FOLLOW_MS = 1000;

export const ofSitting = (sitting_id: string) => ({ params: { path: { sitting_id } } });

/** Followed for as long as a tablet may begin one of its tests. */
export const sittingQuery = (id: string) =>
  queryOptions({
    queryKey: ["sittings", id],
    queryFn: () => unwrap(api.GET("/api/v1/sittings/{sitting_id}", ofSitting(id))),
    refetchInterval: ({ state }) =>
      ["planned", "under_way"].includes(state.data?.state ?? "") && FOLLOW_MS,
  });

export const sittingsQuery = (filter: { test_taker_id?: string; session_id?: string }) =>
  queryOptions({
    queryKey: ["sittings", filter],
    queryFn: () =>
      everyPage((page) =>
        unwrap(api.GET("/api/v1/sittings", { params: { query: { ...page, ...filter } } })),
      ),
  });

export const addSitting = (body: Schemas["NewSitting"]) =>
  unwrap(api.POST("/api/v1/sittings", { body }));

export const changeSitting = (id: string, body: Schemas["SittingChange"]) =>
  unwrap(api.PATCH("/api/v1/sittings/{sitting_id}", { ...ofSitting(id), body }));

export const linkTo = (id: string, body: Schemas["SittingLinkRequest"]) =>
  unwrap(api.POST("/api/v1/sittings/{sitting_id}/link", { ...ofSitting(id), body }));
