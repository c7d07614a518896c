import { midnight } from "../shell/dates";
import type { Session, SessionFilter } from "./records";

/** As the form holds them. Days are YYYY-MM-DD, in the browser's time zone. */
export interface Filters {
  search: string;
  instrument: string;
  status: Session["status"] | "all";
  from: string;
  to: string;
}

export const NO_FILTERS: Filters = { search: "", instrument: "", status: "all", from: "", to: "" };

export function toQuery({ search, instrument, status, from, to }: Filters): SessionFilter {
  return {
    search: search.trim() || undefined,
    instrument: instrument || undefined,
    status: status === "all" ? undefined : status,
    since: midnight(from),
    before: midnight(to, 1),
  };
}
