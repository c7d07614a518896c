import { Extension, Mark, Node } from "@tiptap/core";
import { Table, TableKit } from "@tiptap/extension-table";
import type { ParseRule } from "@tiptap/pm/model";
import { type NodeViewProps, NodeViewWrapper, ReactNodeViewRenderer } from "@tiptap/react";
import StarterKit from "@tiptap/starter-kit";

import { Picture, Recording } from "../../../../instruments/quiz/content/Picture";
import type { Style } from "../../../../instruments/quiz/content/rich";

const COLOURS = ["red", "orange", "green", "blue", "purple"] as const;

const mark = (name: Style, tag = "span", rules: ParseRule[] = [], excludes: string = name) =>
  Mark.create({
    name,
    excludes,
    parseHTML: () => [{ tag: tag === "span" ? `span[data-style="${name}"]` : tag }, ...rules],
    renderHTML: () => [tag, { "data-style": name }, 0],
  });

function MediaView({ node: { attrs } }: NodeViewProps) {
  return (
    <NodeViewWrapper as="span">
      {attrs.audio ? <Recording {...attrs.audio} /> : <Picture picture={attrs.picture} />}
    </NodeViewWrapper>
  );
}

/** Only by id, so nothing that is pasted can load from elsewhere. */
const held = (name: string) => ({
  default: null,
  renderHTML: (attrs: Record<string, unknown>) =>
    attrs[name] ? { [`data-${name}`]: JSON.stringify(attrs[name]) } : {},
  parseHTML: (element: HTMLElement) => JSON.parse(element.dataset[name] ?? "null") as unknown,
});

const Media = Node.create({
  name: "media",
  group: "inline",
  inline: true,
  atom: true,
  addAttributes: () => ({ picture: held("picture"), audio: held("audio") }),
  parseHTML: () => [{ tag: "span[data-halfsplit]" }],
  renderHTML: ({ HTMLAttributes }) => ["span", { ...HTMLAttributes, "data-halfsplit": "" }],
  addNodeView: () => ReactNodeViewRenderer(MediaView),
});

const Indent = Extension.create({
  name: "indent",
  addGlobalAttributes: () => [
    {
      types: ["paragraph"],
      attributes: {
        indent: {
          default: 0,
          parseHTML: () => 0,
          renderHTML: ({ indent }) => (indent ? { style: `margin-left: ${1.5 * indent}em` } : {}),
        },
      },
    },
  ],
});

/** Tab in the last cell would add rows for ever, and never reach the buttons under the field. */
const LeavableTable = Table.extend({
  addKeyboardShortcuts() {
    return { ...this.parent?.(), Tab: () => this.editor.commands.goToNextCell() };
  },
});

export const EXTENSIONS = [
  StarterKit.configure({
    code: false,
    heading: false,
    link: false,
    horizontalRule: false,
    blockquote: false,
  }),
  TableKit.configure({ table: false }),
  LeavableTable,
  Media,
  Indent,
  mark("raised", "sup", [{ style: "vertical-align=super" }], "raised lowered"),
  mark("lowered", "sub", [{ style: "vertical-align=sub" }], "raised lowered"),
  mark("code", "code"),
  mark("highlight", "mark"),
  mark("overline", "span", [{ style: "text-decoration=overline" }]),
  ...COLOURS.map((name) => mark(name, "span", [{ style: `color=${name}` }], COLOURS.join(" "))),
];
