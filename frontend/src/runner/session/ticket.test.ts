// @vitest-environment jsdom
import { beforeEach, expect, it } from "vitest";

import { forgetTicket, takeTicket } from "./ticket";

function open(fragment) {
  history.replaceState(null, "", `/run${fragment}`);
  return takeTicket();
}

beforeEach(() => [localStorage, sessionStorage].forEach((storage) => storage.clear()));

it("takes the token out of the address, and finds it again in a new tab", () => {
  const ticket = open("#session=a&token=secret&here=1");
  expect(ticket).toEqual({ session: "a", token: "secret", here: true });
  expect(location.href).not.toContain("secret");
  sessionStorage.clear();
  expect(open("")).toEqual(ticket);
  forgetTicket(ticket);
  expect(open("")).toBeNull();
});

it.each([".", ").", ">"])(
  "leaves out the %s that a mail program took for part of the link",
  (end) => {
    expect(open(`#session=a&token=x.y-z_${end}`).token).toBe("x.y-z_");
  },
);

it("stays with its own session when another tab opens another", () => {
  open("#session=a&token=1");
  sessionStorage.clear();
  open("");
  const [key] = Object.keys(localStorage);
  localStorage.setItem(key, JSON.stringify({ session: "b", token: "2", here: false }));
  expect(open("").session).toBe("a");
});
