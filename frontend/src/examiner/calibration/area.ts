import { SlidersHorizontal } from "lucide-react";

import type { Area } from "../areas";

const access = "reader";

export default {
  navigation: {
    path: "/calibration",
    namespace: "calibration",
    Icon: SlidersHorizontal,
    group: "measurement",
    serves: ["research", "measurement", "teaching"],
    order: 30,
  },
  screens: [
    { path: "/calibration", access, load: () => import("./ListScreen") },
    { path: "/calibration/$id", access, load: () => import("./SubjectScreen") },
    { path: "/calibration/fits/$id", access, load: () => import("./FitScreen") },
  ],
} satisfies Area;
