import { KeyRound } from "lucide-react";

import type { Area } from "../areas";

const access = "admin";

export default {
  navigation: {
    path: "/api-keys",
    namespace: "api-keys",
    Icon: KeyRound,
    group: "administration",
    serves: ["apps"],
    order: 20,
  },
  screens: [{ path: "/api-keys", access, load: () => import("./ListScreen") }],
} satisfies Area;
