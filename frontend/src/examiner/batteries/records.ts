import { queryOptions } from "@tanstack/react-query";

import { unwrap } from "../../api/client";
import { api } from "../api";

export const batteriesQuery = queryOptions({
  queryKey: ["batteries"],
  queryFn: () => unwrap(api.GET("/api/v1/batteries")),
});
