import { useSuspenseQuery } from "@tanstack/react-query";

import { unwrap } from "../../api/client";
import { api } from "../api";
import { FOLLOW_INTERVAL_MS } from "../shell/queries";

export function useWebhooks() {
  return useSuspenseQuery({
    queryKey: ["webhooks"],
    queryFn: () => unwrap(api.GET("/api/v1/webhooks")),
    refetchInterval: FOLLOW_INTERVAL_MS,
  }).data;
}
