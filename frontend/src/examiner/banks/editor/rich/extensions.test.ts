// @vitest-environment jsdom
import { Editor } from "@tiptap/core";
import { expect, it } from "vitest";

import { EXTENSIONS } from "./extensions";

it("lets Tab go through a table's cells and then out of the field", () => {
  const editor = new Editor({ extensions: EXTENSIONS });
  editor.commands.insertTable({ rows: 1, cols: 2 });
  const isKept = () =>
    !editor.view.dom.dispatchEvent(new KeyboardEvent("keydown", { key: "Tab", cancelable: true }));
  expect([isKept(), isKept()]).toEqual([true, false]);
  expect(editor.view.dom.querySelectorAll("tr")).toHaveLength(1);
  editor.destroy();
});
