import type { Area } from "../areas";

export default {
  screens: [
    { path: "/sessions/$id/report", access: "reader", load: () => import("./ReportScreen") },
  ],
} satisfies Area;
