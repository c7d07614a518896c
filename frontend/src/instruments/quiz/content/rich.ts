import type { Schemas } from "../../../api/client";

export type Block = Schemas["RichBlock"];
export type Run = Schemas["TextRun"];
export type Style = NonNullable<Run["styles"]>[number];
export type Shown = Schemas["Formatted"];

export const GAP = /\[\[([1-9]\d?)\]\]/g;

export const runsIn = (blocks: Block[] | null | undefined): Run[] =>
  (blocks ?? []).flatMap(({ runs = [], rows }) => [
    ...runs,
    ...(rows ?? []).flat().flatMap((cell) => cell.runs ?? []),
  ]);

export const wordsOf = ({ text, rich }: Shown) =>
  rich
    ? runsIn(rich)
        .map((run) => run.text)
        .join("")
    : text;

/** A text's `picture` is one of those in its formatting, if that has any. */
export const pictureUnder = ({ picture, rich }: Shown) =>
  runsIn(rich).some((run) => run.picture?.id === picture?.id) ? null : picture;
