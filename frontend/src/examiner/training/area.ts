import { Sprout } from "lucide-react";

import type { Area } from "../areas";

const access = "reader";

export default {
  navigation: {
    path: "/training",
    namespace: "training-plans",
    Icon: Sprout,
    group: "testing",
    serves: ["clinic"],
    order: 30,
  },
  screens: [
    { path: "/training", access, load: () => import("./ListScreen") },
    { path: "/training/$id", access, load: () => import("./PlanScreen") },
  ],
} satisfies Area;
