import { useSuspenseQuery } from "@tanstack/react-query";

import { type Schemas, unwrap } from "../../api/client";
import { api } from "../api";
import { FOLLOW_INTERVAL_MS } from "../shell/queries";

export type SchoolClass = Schemas["SchoolClass"];
export type Pupil = Schemas["Pupil"];
export type Assignment = Schemas["Assignment"];

export const ofClass = (class_id: string) => ({ params: { path: { class_id } } });

/** One assignment of one class, as its routes name it. */
export interface Place {
  class_id: string;
  assignment_id: string;
}

export const OWN_TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** The server gives dates in the class's time zone, and takes them so without an offset. */
export const wallTime = (moment: string | null | undefined) => moment?.slice(0, 16) ?? "";

export function changeAssignment(path: Place, body: Schemas["AssignmentChange"]) {
  const address = "/api/v1/classes/{class_id}/assignments/{assignment_id}";
  return unwrap(api.PATCH(address, { params: { path }, body }));
}

export function allow(path: Place, body: Schemas["AllowanceChange"]) {
  const address = "/api/v1/classes/{class_id}/assignments/{assignment_id}/allowances";
  return unwrap(api.PATCH(address, { params: { path }, body }));
}

export const classQuery = (id: string) => ({
  queryKey: ["classes", id],
  queryFn: () => unwrap(api.GET("/api/v1/classes/{class_id}", ofClass(id))),
});

export const useClass = (id: string) =>
  useSuspenseQuery({ ...classQuery(id), refetchInterval: FOLLOW_INTERVAL_MS }).data;

export function changeClass(id: string, body: Schemas["ClassChange"]) {
  return unwrap(api.PATCH("/api/v1/classes/{class_id}", { ...ofClass(id), body }));
}

/** The number comes first, as two pupils may choose the same nickname. */
export function nameOf({ number, nickname, label }: Pupil): string {
  return [`#${number}`, nickname, label && nickname ? `(${label})` : label]
    .filter(Boolean)
    .join(" ");
}
