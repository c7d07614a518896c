import { CalendarCheck } from "lucide-react";

import type { Area } from "../areas";

export default {
  navigation: {
    path: "/today",
    namespace: "today",
    Icon: CalendarCheck,
    group: "testing",
    serves: ["clinic"],
    order: 5,
  },
  screens: [{ path: "/today", access: "reader", load: () => import("./TodayScreen") }],
} satisfies Area;
