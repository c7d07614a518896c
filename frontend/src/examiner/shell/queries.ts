import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";

import { ApiError } from "../../api/client";

/** For a screen that is left open while test-takers work elsewhere. */
export const FOLLOW_INTERVAL_MS = 8000;

/** The record was erased or unshared, or the examiner's role has changed. */
const isWithdrawn = (error: unknown) =>
  error instanceof ApiError && ["not_found", "forbidden", "read_only"].includes(error.code ?? "");

export function makeQueryClient(): QueryClient {
  // A laptop with no internet calls itself offline, and yet reaches the server that runs on it.
  const networkMode = "always";

  /** Any list or report in memory may name the same person. */
  function readEverythingAgain() {
    queries.removeQueries({ type: "inactive" });
    void queries.invalidateQueries(
      { predicate: ({ state }) => state.data !== undefined },
      { cancelRefetch: false },
    );
  }

  /** The shell then asks for the second step. */
  function noteNewRule(error: unknown) {
    if (!(error instanceof ApiError && error.code === "totp_required")) return;
    void queries.invalidateQueries({ queryKey: ["me"] });
  }

  const queries = new QueryClient({
    queryCache: new QueryCache({
      onError(error, query) {
        noteNewRule(error);
        // Left alone, a query goes on showing what it last read.
        if (!isWithdrawn(error) || query.state.data === undefined) return;
        query.setState({ data: undefined });
        readEverythingAgain();
      },
    }),
    mutationCache: new MutationCache({
      onError(error) {
        noteNewRule(error);
        const wasDone = error instanceof ApiError && error.code === "already_done";
        if (wasDone || isWithdrawn(error)) readEverythingAgain();
      },
    }),
    defaultOptions: {
      queries: {
        networkMode,
        retry: (failures, error) =>
          failures < 1 && !(error instanceof ApiError && error.status < 500),
      },
      mutations: { networkMode },
    },
  });
  return queries;
}
