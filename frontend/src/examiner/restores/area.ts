import type { Area } from "../areas";

export default {
  screens: [{ path: "/restore-review", access: "admin", load: () => import("./ReviewScreen") }],
} satisfies Area;
