import { CalendarClock } from "lucide-react";

import type { Area } from "../areas";

export default {
  navigation: {
    path: "/retention",
    namespace: "privacy",
    Icon: CalendarClock,
    group: "administration",
    order: 30,
  },
  screens: [
    { path: "/retention", access: "admin", load: () => import("./RetentionScreen") },
    { path: "/erased", access: "reader", load: () => import("./ErasedScreen") },
  ],
} satisfies Area;
