import { queryOptions } from "@tanstack/react-query";

import { unwrap } from "../../api/client";
import { api } from "../api";

export const reviewQuery = queryOptions({
  queryKey: ["restore-review"],
  queryFn: () => unwrap(api.GET("/api/v1/restore-review")),
});
