import { expect, test } from "vitest";

import type { Block } from "../../../../instruments/quiz/content/rich";
import { blocksOf, documentOf } from "./document";

const item = (marker: string, indent?: number): Block => ({
  marker,
  indent,
  runs: [{ text: marker }],
});
const bare = (blocks: Block[]) =>
  JSON.parse(
    JSON.stringify(blocks, (_, it: unknown) =>
      it === "paragraph" ? undefined : (it ?? undefined),
    ),
  );

test("what the editor is given comes back the same", () => {
  const blocks: Block[] = [
    { runs: [{ text: "x" }, { text: "2", styles: ["raised", "red"] }, { audio: { id: "a" } }] },
    ...[
      item("3."),
      item("•", 1),
      item("B.", 2),
      item("C.", 2),
      item("4."),
      item("ii."),
      item("9."),
    ],
    { kind: "code", runs: [{ text: "if x:\n    y" }] },
    { indent: 2, runs: [{ picture: { id: "p", alt: "A map" } }] },
    { kind: "table", rows: [[{ is_heading: true, columns: 2, runs: [{ text: "Both" }] }]] },
  ];
  expect(bare(blocksOf(documentOf(blocks)))).toEqual(bare(blocks));
});
