import { Ruler } from "lucide-react";

import type { Area } from "../areas";

export default {
  navigation: {
    path: "/norms",
    namespace: "norms",
    Icon: Ruler,
    group: "measurement",
    serves: ["clinic", "research", "measurement"],
    order: 10,
  },
  screens: [
    { path: "/norms", access: "reader", load: () => import("./ListScreen") },
    { path: "/norms/import", access: "admin", load: () => import("./ImportScreen") },
    { path: "/norms/local", access: "admin", load: () => import("./LocalScreen") },
    { path: "/norms/pool", access: "admin", load: () => import("./PoolScreen") },
    { path: "/norms/retest", access: "admin", load: () => import("./RetestScreen") },
    { path: "/norms/$id", access: "reader", load: () => import("./NormsScreen") },
  ],
} satisfies Area;
