import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRef } from "react";

import { type Schemas, unwrap } from "../../api/client";
import { api } from "../api";
import { recordAge, type TestTaker } from "../test-takers/records";
import { handOver } from "./handOver";

interface Start {
  body: Schemas["NewSession"];
  here: boolean;
}

export function useStart(taker: TestTaker) {
  const queries = useQueryClient();
  // A second try after a failed hand-over must not leave an empty session in the history.
  const made = useRef<{ choices: string; session: Schemas["CreatedSession"] }>(null);

  return useMutation({
    async mutationFn({ body, here }: Start) {
      const choices = JSON.stringify(body);
      if (made.current?.choices !== choices) {
        await recordAge(taker, body);
        made.current = { choices, session: await unwrap(api.POST("/api/v1/sessions", { body })) };
        void queries.invalidateQueries({ refetchType: "none" });
      }
      const { session } = made.current;
      if (here) await handOver(session, session.token);
      return session;
    },
  });
}
