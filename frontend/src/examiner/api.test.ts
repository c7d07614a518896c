// @vitest-environment jsdom
import { beforeEach, describe, expect, it, vi } from "vitest";

import { unwrap } from "../api/client";
import { forgetUnanswered } from "../api/idempotency";
import { currentSignIn, forgetSignIn, keepSignIn } from "../api/signIn";
import { api } from "./api";

const fresh = () => Response.json({ access_token: "fresh", refresh_token: "second" });
const refresh = vi.fn();
const readMe = () => unwrap(api.GET("/api/v1/me"));

beforeEach(() => {
  keepSignIn({ access_token: "expired", refresh_token: "first" });
  refresh.mockReset().mockImplementation(fresh);
  vi.stubGlobal("fetch", async (request) => {
    if (request.url.endsWith("/auth/refresh")) return refresh();
    const status = request.headers.get("Authorization") === "Bearer fresh" ? 200 : 401;
    return new Response((await request.text()) || "{}", { status });
  });
});

it("spends the refresh token once when several calls are refused together", async () => {
  await Promise.all([readMe(), readMe(), readMe()]);
  expect(refresh).toHaveBeenCalledOnce();
  expect(currentSignIn().refreshToken).toBe("second");
});

it("sends the same body again after a refresh", async () => {
  const body = { age_years: 7 };
  expect(await unwrap(api.POST("/api/v1/test-takers", { body }))).toEqual(body);
});

it("keeps no tokens from a refresh that arrives after a hand-over", async () => {
  refresh.mockImplementation(() => {
    forgetSignIn();
    return fresh();
  });
  await expect(readMe()).rejects.toMatchObject({ code: "signed_out" });
  expect(currentSignIn()).toBeNull();
});

it("stays signed in when a refresh fails only for want of a network", async () => {
  refresh.mockRejectedValueOnce(new TypeError("Failed to fetch"));
  await expect(readMe()).rejects.toThrow(TypeError);
  await expect(readMe()).resolves.toEqual({});
});

it("signs out when the server refuses the refresh token", async () => {
  refresh.mockResolvedValue(Response.json({ code: "invalid_token" }, { status: 401 }));
  await expect(readMe()).rejects.toMatchObject({ status: 401 });
  expect(currentSignIn()).toBeNull();
});

describe("the Idempotency-Key of a POST", () => {
  const add = (age_years) => api.POST("/api/v1/test-takers", { body: { age_years } });
  const reply = vi.fn();
  let keys;

  beforeEach(() => {
    keys = [];
    reply.mockReset().mockImplementation(() => Response.json({}, { status: 201 }));
    vi.stubGlobal("fetch", async (request) => {
      keys.push(request.headers.get("Idempotency-Key"));
      await new Promise((resolve) => setTimeout(resolve));
      return reply();
    });
  });

  it("is shared by two clicks, and by no other body or later request", async () => {
    await Promise.all([add(7), add(7), add(8)]);
    await add(7);
    expect(keys[0]).toMatch(/^[0-9a-f]{32}$/);
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 3]);
  });

  it("is kept for as long as the outcome is unknown", async () => {
    reply.mockRejectedValueOnce(new TypeError("Failed to fetch"));
    reply.mockResolvedValueOnce(Response.json({}, { status: 502 }));
    await expect(add(7)).rejects.toThrow(TypeError);
    for (let more = 0; more < 3; more++) await add(7);
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 0, 3]);
  });

  it("is not handed on to the next form", async () => {
    reply.mockRejectedValueOnce(new TypeError("Failed to fetch"));
    await expect(add(7)).rejects.toThrow(TypeError);
    forgetUnanswered();
    await add(7);
    expect(keys[1]).not.toBe(keys[0]);
  });
});
