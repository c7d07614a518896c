import { Stamp } from "lucide-react";

import type { Area } from "../areas";

export default {
  navigation: {
    path: "/letterhead",
    namespace: "letterhead",
    Icon: Stamp,
    group: "administration",
    serves: ["clinic"],
    order: 25,
  },
  screens: [{ path: "/letterhead", access: "admin", load: () => import("./LetterheadScreen") }],
} satisfies Area;
