import { Layers } from "lucide-react";

import type { Area } from "../areas";

export default {
  navigation: {
    path: "/batteries",
    namespace: "batteries",
    Icon: Layers,
    group: "measurement",
    serves: ["clinic", "research"],
    order: 5,
  },
  screens: [{ path: "/batteries", access: "reader", load: () => import("./ListScreen") }],
} satisfies Area;
