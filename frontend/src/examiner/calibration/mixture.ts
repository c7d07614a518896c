import type { Schemas } from "../../api/client";
import type { Review } from "./records";

export function isShareOfKind({ name }: Schemas["ParameterChange"]): boolean {
  return name === "weight";
}

/** A knowledge-space fit that weighed several kinds of people. An older one had only one. */
export function isMixture(review: Review): boolean {
  return review.population.some(isShareOfKind);
}
