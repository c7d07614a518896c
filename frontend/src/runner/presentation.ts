import type { Schemas } from "../api/client";

/** It holds for the whole page, so the style sheets and the guide read it from the root. */
export function present(presentation: Schemas["Presentation"] = {}) {
  const { guide = "owl", accommodations = [], read_aloud } = presentation;
  const root = document.documentElement;
  root.dataset.guide = guide;
  root.dataset.readAloud = read_aloud ?? "";
  for (const name of ["centred", "larger"] as const) {
    root.toggleAttribute(`data-${name}`, accommodations.includes(name));
  }
}

/** None until it is known who is being tested. */
export const guideChosen = () => document.documentElement.dataset.guide;

export const isEnlarged = () => document.documentElement.hasAttribute("data-larger");

/** Empty unless this pupil may have questions read to them. */
export const readAloudLanguage = () => document.documentElement.dataset.readAloud ?? "";
