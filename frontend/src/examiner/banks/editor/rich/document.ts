/** Our blocks as the editor's nested document, and back. */
import type { JSONContent } from "@tiptap/core";

import type { Schemas } from "../../../../api/client";
import type { Block, Run, Style } from "../../../../instruments/quiz/content/rich";

const MAX_INDENT = 8;
const ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split(" ");
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

function inlineOf(runs: Run[] = []): JSONContent[] {
  return runs.flatMap(({ text = "", styles, picture, audio }): JSONContent[] => {
    if (picture ?? audio) return [{ type: "media", attrs: { picture, audio } }];
    const marks = styles?.map((type) => ({ type })) ?? [];
    return text
      .split(/(\n)/)
      .filter(Boolean)
      .map((piece) =>
        piece === "\n" ? { type: "hardBreak" } : { type: "text", text: piece, marks },
      );
  });
}

const paragraph = (runs: Run[] | undefined, indent = 0) => ({
  type: "paragraph",
  attrs: { indent },
  content: inlineOf(runs),
});

function nodeOf({ kind, runs = [], indent, rows }: Block): JSONContent {
  if (kind === "code") {
    const text = runs.map((run) => run.text).join("");
    return { type: "codeBlock", content: text ? [{ type: "text", text }] : [] };
  }
  if (kind !== "table") return paragraph(runs, indent ?? 0);
  const cell = (it: Schemas["RichCell"]) => ({
    type: it.is_heading ? "tableHeader" : "tableCell",
    attrs: { colspan: it.columns ?? 1, rowspan: it.rows ?? 1 },
    content: [paragraph(it.runs)],
  });
  return {
    type: "table",
    content: (rows ?? []).map((row) => ({ type: "tableRow", content: row.map(cell) })),
  };
}

function listFrom(marker: string): JSONContent {
  const label = marker.replace(/\W$/u, "");
  if (!/^\w+$/.test(label)) return { type: "bulletList", content: [] };
  const lower = label.toLowerCase();
  const kind = lower === "i" || (lower.length > 1 && ROMAN.includes(lower)) ? "i" : "a";
  const start = Number(label) || (kind === "i" ? ROMAN : LETTERS).indexOf(lower) + 1;
  const type = Number(label) ? null : lower === label ? kind : kind.toUpperCase();
  return { type: "orderedList", attrs: { start, type }, content: [] };
}

function markerIn({ type, attrs }: JSONContent, place: number): string {
  if (type === "bulletList") return "•";
  const [number, kind] = [Number(attrs?.start ?? 1) + place, String(attrs?.type ?? "1")];
  const label = { a: LETTERS, i: ROMAN }[kind.toLowerCase()]?.[number - 1] ?? String(number);
  return `${kind === kind.toUpperCase() ? label.toUpperCase() : label}.`;
}

export function documentOf(blocks: Block[]): JSONContent {
  const content: JSONContent[] = [];
  let open: { list: JSONContent; indent: number }[] = [];
  for (const block of blocks) {
    const { marker, runs } = block;
    const indent = block.indent ?? 0;
    open = marker ? open.filter((it) => it.indent <= indent) : [];
    if (!marker) {
      content.push(nodeOf(block));
      continue;
    }
    const last = open.at(-1);
    if (last?.indent !== indent || markerIn(last.list, last.list.content?.length ?? 0) !== marker) {
      open = open.filter((it) => it.indent < indent);
      const list = listFrom(marker);
      (open.at(-1)?.list.content?.at(-1)?.content ?? content).push(list);
      open.push({ list, indent });
    }
    open.at(-1)?.list.content?.push({ type: "listItem", content: [paragraph(runs)] });
  }
  return { type: "doc", content: content.length > 0 ? content : [paragraph([])] };
}

function runsOf({ type, text, marks, attrs, content = [] }: JSONContent): Run[] {
  if (type === "media")
    return [attrs?.audio ? { audio: attrs.audio } : { picture: attrs?.picture }];
  if (type === "hardBreak") return [{ text: "\n" }];
  if (text) return [{ text, styles: marks?.length ? marks.map((it) => it.type as Style) : null }];
  const isInline = type === "paragraph" || type === "codeBlock";
  return content.flatMap((inner, at) => [
    ...(at > 0 && !isInline ? [{ text: "\n" }] : []),
    ...runsOf(inner),
  ]);
}

export function blocksOf(node: JSONContent, depth = 0): Block[] {
  const { type, attrs, content = [] } = node;
  if (type === "paragraph" || type === "codeBlock") {
    const indent = Math.min(depth + Number(attrs?.indent ?? 0), MAX_INDENT) || null;
    return [{ kind: type === "codeBlock" ? "code" : "paragraph", runs: runsOf(node), indent }];
  }
  if (type === "table") {
    const span = (cells: unknown) => (Number(cells) > 1 ? Number(cells) : null);
    const cell = (it: JSONContent) => ({
      runs: runsOf(it),
      is_heading: it.type === "tableHeader" || null,
      columns: span(it.attrs?.colspan),
      rows: span(it.attrs?.rowspan),
    });
    return [{ kind: "table", rows: content.map((row) => (row.content ?? []).map(cell)) }];
  }
  if (type !== "bulletList" && type !== "orderedList")
    return content.flatMap((it) => blocksOf(it, depth));
  return content.flatMap(({ content: [first = {}, ...rest] = [] }, place) => [
    ...blocksOf(first, depth).map((block) => ({ ...block, marker: markerIn(node, place) })),
    ...rest.flatMap((inner) => blocksOf(inner, depth + 1)),
  ]);
}
