import { useSuspenseQuery } from "@tanstack/react-query";

import { type Schemas, unwrap } from "../../api/client";
import { api } from "../api";
import { FOLLOW_INTERVAL_MS } from "../shell/queries";

export type Study = Schemas["Study"];
export type Protocol = Schemas["Protocol"];
export type Visit = Schemas["VisitProgress"];

export const ofStudy = (study_id: string) => ({ params: { path: { study_id } } });

export function useStudy(id: string): Study {
  return useSuspenseQuery({
    queryKey: ["studies", id],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study_id}", ofStudy(id))),
    refetchInterval: FOLLOW_INTERVAL_MS,
  }).data;
}

export function changeStudy(id: string, body: Schemas["StudyChange"]) {
  return unwrap(api.PATCH("/api/v1/studies/{study_id}", { ...ofStudy(id), body }));
}

export function instrumentsOf({ visits }: Protocol): string[] {
  return [...new Set(visits.flatMap(({ battery }) => battery.map((task) => task.instrument)))];
}
