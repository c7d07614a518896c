import type { Area } from "../areas";

export default {
  screens: [
    { path: "/account", access: "reader", load: () => import("./AccountScreen") },
    { path: "/menu", access: "reader", load: () => import("./MenuScreen") },
  ],
} satisfies Area;
