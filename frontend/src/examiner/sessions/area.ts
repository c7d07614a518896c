import { ClipboardList } from "lucide-react";

import type { Area } from "../areas";

export default {
  navigation: {
    path: "/sessions",
    namespace: "sessions",
    Icon: ClipboardList,
    group: "testing",
    order: 20,
  },
  screens: [
    { path: "/sessions", access: "reader", load: () => import("./ListScreen") },
    { path: "/test-takers/$id/start", access: "examiner", load: () => import("./StartScreen") },
  ],
} satisfies Area;
