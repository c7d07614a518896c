import { queryOptions } from "@tanstack/react-query";

import { type Schemas, unwrap } from "../../api/client";
import { useMe } from "../access/useMe";
import { api } from "../api";
import { allows } from "../areas";

export type Subject = Schemas["CalibrationSubject"];
export type Calibration = Schemas["Calibration"];
export type Review = Schemas["CalibrationReview"];
export type Version = Schemas["InstrumentVersion"];

export interface SubjectName {
  instrument: string;
  /** None for a quiz. */
  form: string | null;
}

export const POLL_MS = 1000;

export function subjectId({ instrument, form }: SubjectName): string {
  return form === null ? instrument : `${instrument}~${form}`;
}

export function subjectPath(subject: SubjectName): string {
  return `/calibration/${encodeURIComponent(subjectId(subject))}`;
}

export function fitPath(id: string): string {
  return `/calibration/fits/${id}`;
}

export function nameOf({ instrument, form }: SubjectName) {
  return { instrument, form: form ?? undefined };
}

export function isUnfinished(job: Pick<Calibration, "status"> | undefined): boolean {
  return job?.status === "queued" || job?.status === "running";
}

export function useMayPublish({ form }: SubjectName): boolean {
  return allows(useMe().role, form === null ? "examiner" : "admin");
}

export const subjectsQuery = queryOptions({
  queryKey: ["calibration-subjects"],
  queryFn: () => unwrap(api.GET("/api/v1/calibration-subjects")),
});

export function versionsQuery(subject: SubjectName) {
  const query = nameOf(subject);
  return queryOptions({
    queryKey: ["instrument-versions", query],
    queryFn: () => unwrap(api.GET("/api/v1/instrument-versions", { params: { query } })),
  });
}

export function calibrationsQuery(subject: SubjectName, offset: number, limit: number) {
  const query = { ...nameOf(subject), offset, limit };
  return queryOptions({
    queryKey: ["calibrations", query],
    queryFn: () => unwrap(api.GET("/api/v1/calibrations", { params: { query } })),
    refetchInterval: ({ state }) => (state.data?.items.some(isUnfinished) ? POLL_MS : false),
  });
}

export function about(id: string) {
  return { params: { path: { calibration_id: id } } };
}

export function calibrationQuery(id: string) {
  return queryOptions({
    queryKey: ["calibration", id],
    queryFn: () => unwrap(api.GET("/api/v1/calibrations/{calibration_id}", about(id))),
    refetchInterval: ({ state }) => (isUnfinished(state.data) ? POLL_MS : false),
  });
}

export function reviewQuery(id: string) {
  return queryOptions({
    queryKey: ["calibration-review", id],
    queryFn: () => unwrap(api.GET("/api/v1/calibrations/{calibration_id}/review", about(id))),
    staleTime: "static",
  });
}
