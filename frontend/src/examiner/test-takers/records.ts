import { useSuspenseQuery } from "@tanstack/react-query";

import { type Schemas, unwrap } from "../../api/client";
import { api } from "../api";

export type TestTaker = Schemas["TestTaker"];

export const ORIGINS = ["added", "participant", "pupil", "app_user"] as const;

export const AGE_RANGE = { min: 1, max: 120 };

export function useTestTaker(id: string): TestTaker {
  const params = { path: { test_taker_id: id } };
  return useSuspenseQuery({
    queryKey: ["test-takers", id],
    queryFn: () => unwrap(api.GET("/api/v1/test-takers/{test_taker_id}", { params })),
  }).data;
}

/** The age that the examiner has confirmed for today becomes the recorded one. */
export async function recordAge(
  taker: TestTaker,
  { age_years, age_months }: Pick<Schemas["TestTakerChange"], "age_years" | "age_months">,
) {
  const isSame =
    age_years === taker.age_years && (age_months ?? null) === (taker.age_months ?? null);
  if (!isSame) await changeTestTaker(taker.id, { age_years, age_months });
}

export function changeTestTaker(id: string, body: Schemas["TestTakerChange"]) {
  const params = { path: { test_taker_id: id } };
  return unwrap(api.PATCH("/api/v1/test-takers/{test_taker_id}", { params, body }));
}
