import { Webhook } from "lucide-react";

import type { Area } from "../areas";

export default {
  navigation: {
    path: "/webhooks",
    namespace: "webhooks",
    Icon: Webhook,
    group: "administration",
    serves: ["apps", "research"],
    order: 22,
  },
  screens: [
    { path: "/webhooks", access: "admin", load: () => import("./ListScreen") },
    { path: "/webhooks/$id", access: "admin", load: () => import("./DeliveriesScreen") },
  ],
} satisfies Area;
