import { FlaskConical } from "lucide-react";

import type { Area } from "../areas";

const access = "reader";

export default {
  navigation: {
    path: "/studies",
    namespace: "studies",
    Icon: FlaskConical,
    group: "testing",
    serves: ["research"],
    order: 40,
  },
  screens: [
    { path: "/studies", access, load: () => import("./ListScreen") },
    { path: "/studies/$id", access, load: () => import("./participants/GridScreen") },
    { path: "/studies/$id/protocol", access, load: () => import("./protocol/ProtocolScreen") },
    { path: "/studies/$id/online", access, load: () => import("./online/OnlineScreen") },
    { path: "/studies/$id/summary", access, load: () => import("./summary/SummaryScreen") },
    {
      path: "/studies/$id/sheet",
      access: "examiner",
      load: () => import("./participants/SheetScreen"),
    },
    {
      path: "/studies/$id/participants/$participant",
      access,
      load: () => import("./participants/ParticipantScreen"),
    },
  ],
} satisfies Area;
