import { School } from "lucide-react";

import type { Area } from "../areas";

export default {
  navigation: {
    path: "/platforms",
    namespace: "platforms",
    Icon: School,
    group: "administration",
    serves: ["teaching"],
    order: 24,
  },
  screens: [{ path: "/platforms", access: "admin", load: () => import("./ListScreen") }],
} satisfies Area;
