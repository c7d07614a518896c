import type { Schemas } from "../api/client";

/** It holds for the whole page, so the style sheets and the guide read it from the root. */
export function present({ guide = "owl", accommodations = [] }: Schemas["Presentation"] = {}) {
  const root = document.documentElement;
  root.dataset.guide = guide;
  for (const name of ["centred", "larger"] as const) {
    root.toggleAttribute(`data-${name}`, accommodations.includes(name));
  }
}

/** None until it is known who is being tested. */
export const guideChosen = () => document.documentElement.dataset.guide;
