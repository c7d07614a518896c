import { LibraryBig } from "lucide-react";

import type { Area } from "../areas";

const access = "reader";

export default {
  navigation: {
    path: "/banks",
    namespace: "banks",
    Icon: LibraryBig,
    group: "teaching",
    order: 10,
  },
  screens: [
    { path: "/banks", access, load: () => import("./ListScreen") },
    { path: "/banks/$id", access, load: () => import("./QuestionsScreen") },
    { path: "/banks/$id/questions/$question", access, load: () => import("./editor/EditorScreen") },
    { path: "/banks/$id/settings", access, load: () => import("./settings/SettingsScreen") },
    { path: "/banks/$id/publishing", access, load: () => import("./publishing/PublishingScreen") },
    { path: "/banks/$id/design", access, load: () => import("./checks/DesignScreen") },
    { path: "/banks/$id/monitor", access, load: () => import("./checks/MonitorScreen") },
  ],
} satisfies Area;
