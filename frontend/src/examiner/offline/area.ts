import { WifiOff } from "lucide-react";

import { HOME } from "../../tablet/addresses";
import type { Area } from "../areas";

export default {
  navigation: {
    path: "/tablets",
    namespace: "offline",
    Icon: WifiOff,
    group: "testing",
    serves: ["clinic"],
    order: 25,
  },
  screens: [
    { path: "/tablets", access: "examiner", load: () => import("./TabletsScreen") },
    { path: HOME, access: "public", load: () => import("./HomeScreen") },
  ],
} satisfies Area;
