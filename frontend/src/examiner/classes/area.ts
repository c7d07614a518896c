import { School } from "lucide-react";

import type { Area } from "../areas";

const access = "reader";

export default {
  navigation: {
    path: "/classes",
    namespace: "classes",
    Icon: School,
    group: "teaching",
    serves: ["teaching"],
    order: 20,
  },
  screens: [
    { path: "/classes", access, load: () => import("./ListScreen") },
    { path: "/classes/$id", access, load: () => import("./ClassScreen") },
    { path: "/classes/$id/cards", access: "examiner", load: () => import("./CardsScreen") },
    { path: "/classes/$id/term", access, load: () => import("./TermScreen") },
    {
      path: "/classes/$id/results/$assignment",
      access,
      load: () => import("./results/ResultsScreen"),
    },
  ],
} satisfies Area;
