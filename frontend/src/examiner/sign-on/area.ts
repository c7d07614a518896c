import { LogIn } from "lucide-react";

import type { Area } from "../areas";

export default {
  navigation: {
    path: "/sign-on",
    namespace: "sign-on",
    Icon: LogIn,
    group: "administration",
    order: 12,
  },
  screens: [
    { path: "/sign-on", access: "admin", load: () => import("./SettingsScreen") },
    { path: "/signed-on", access: "public", load: () => import("./ReturnScreen") },
  ],
} satisfies Area;
