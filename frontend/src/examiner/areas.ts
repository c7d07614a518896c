import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";

import type { Schemas } from "../api/client";

const RANKS = ["public", "reader", "examiner", "admin"] as const;

/** The least role that is shown a screen. The server decides what is allowed. */
export type Access = (typeof RANKS)[number];

export interface Screen {
  /** `$id` in the path reaches the screen as its `id` property. */
  path: string;
  access: Access;
  load: () => Promise<{ default: ComponentType<{ id: string }> }>;
}

/** The parts of the menu, in the order shown. */
export const GROUPS = ["testing", "teaching", "measurement", "administration"] as const;
export type Group = (typeof GROUPS)[number];

export type Purpose = Schemas["Me"]["purposes"][number];

export interface NavigationEntry {
  path: string;
  /** Its locale namespace. The entry's label is that namespace's `title`. */
  namespace: string;
  Icon: LucideIcon;
  group: Group;
  /** A user who has named their purposes sees it only if it serves one. Unset, it serves all. */
  serves?: Purpose[];
  /** Lower comes first in its group. */
  order: number;
}

/** The default export of `src/examiner/<area>/area.ts`. Nothing else needs to know the area. */
export interface Area {
  screens: Screen[];
  navigation?: NavigationEntry;
}

const areas = Object.values(
  import.meta.glob<Area>("./*/area.ts", { eager: true, import: "default" }),
);

export const screens = areas.flatMap((area) => area.screens);

export const navigation = areas
  .flatMap((area) => area.navigation ?? [])
  .sort((first, second) => first.order - second.order);

export function allows(role: Schemas["User"]["role"], access: Access): boolean {
  return RANKS.indexOf(role) >= RANKS.indexOf(access);
}

/** Whether a link to the screen at `path` is of any use to that role. */
export function mayOpen(role: Schemas["User"]["role"], path: string): boolean {
  return screens.some((screen) => screen.path === path && allows(role, screen.access));
}
