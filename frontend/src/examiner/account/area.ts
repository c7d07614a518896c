import type { Area } from "../areas";

export default {
  screens: [{ path: "/account", access: "reader", load: () => import("./AccountScreen") }],
} satisfies Area;
