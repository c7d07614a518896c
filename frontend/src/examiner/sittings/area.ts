import type { Area } from "../areas";

export default {
  screens: [
    { path: "/sittings/$id", access: "reader", load: () => import("./SittingScreen") },
    { path: "/test-takers/$id/battery", access: "examiner", load: () => import("./NewScreen") },
  ],
} satisfies Area;
