// @vitest-environment jsdom
import { afterEach, beforeEach, expect, it } from "vitest";

import { keepFocus } from "./keepFocus";

const find = (selector) => document.querySelector(selector);
const settled = () => new Promise((resolve) => setTimeout(resolve));
let stop;

async function passThroughDialog() {
  const dialog = Object.assign(document.createElement("div"), { tabIndex: -1 });
  dialog.setAttribute("role", "dialog");
  document.body.append(dialog);
  dialog.focus();
  await settled();
  dialog.remove();
  await settled();
}

beforeEach(() => {
  document.body.innerHTML = "<main><input><ul><li><button></button></li></ul></main>";
  stop = keepFocus(find("main"));
  find("button").focus();
});
afterEach(() => stop());

it("moves to the list when the focused row is deleted", async () => {
  find("li").remove();
  await settled();
  expect(document.activeElement).toBe(find("ul"));
});

it("moves to the row when its button is disabled", async () => {
  find("button").disabled = true;
  await settled();
  expect(document.activeElement).toBe(find("li"));
});

it("returns to the button after a dialog that did not give the focus back", async () => {
  await passThroughDialog();
  expect(document.activeElement).toBe(find("button"));
});

it("takes the focus neither from a field, nor back to what was left on purpose", async () => {
  find("input").focus();
  find("li").remove();
  await settled();
  expect(document.activeElement).toBe(find("input"));
  find("input").blur();
  find("ul").remove();
  await settled();
  expect(document.activeElement).toBe(document.body);
});
