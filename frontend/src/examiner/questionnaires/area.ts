import { MessageSquareHeart } from "lucide-react";

import type { Area } from "../areas";

export default {
  navigation: {
    path: "/questionnaires",
    namespace: "questionnaires",
    Icon: MessageSquareHeart,
    group: "measurement",
    serves: ["clinic", "research"],
    order: 20,
  },
  screens: [
    { path: "/questionnaires", access: "reader", load: () => import("./SummaryScreen") },
    { path: "/questionnaires/$id", access: "reader", load: () => import("./SummaryScreen") },
    { path: "/questionnaires/$id/rate", access: "examiner", load: () => import("./RatingScreen") },
    { path: "/questionnaires/$id/wording", access: "admin", load: () => import("./WordingScreen") },
  ],
} satisfies Area;
