import { UsersRound } from "lucide-react";

import type { Area } from "../areas";

export default {
  navigation: {
    path: "/test-takers",
    namespace: "test-takers",
    Icon: UsersRound,
    group: "testing",
    order: 10,
  },
  screens: [
    { path: "/test-takers", access: "reader", load: () => import("./ListScreen") },
    { path: "/test-takers/$id", access: "reader", load: () => import("./HistoryScreen") },
  ],
} satisfies Area;
