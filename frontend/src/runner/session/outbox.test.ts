// @vitest-environment jsdom
import { expect, it } from "vitest";

import { answerItem, api, at, openTab, problem, settled, until } from "./fakeApi.test-support";

it("delivers each step once and in order through every kind of passing fault", async () => {
  const run = await openTab();
  api.faults = [
    "offline",
    "reply lost",
    problem(503, "engine_unavailable"),
    undefined,
    new Response("<h1>Sign in to the Wi-Fi</h1>", { status: 403 }),
    new Response("<h1>Welcome</h1>"),
    problem(429, "too_many_attempts"),
    "reply lost",
  ];
  answerItem(run);
  await settled(run);
  expect(api.log).toEqual([0, 1, 2].map((choice) => ({ choice, elapsed_ms: 0, input: "touch" })));
  expect(run.snapshot().halt).toBeNull();
});

it("waits as long as a 429 asks, and then delivers every step", async () => {
  const run = await openTab();
  const refusal = { status: 429, headers: { "Retry-After": "1" } };
  api.faults = [Response.json({ code: "too_many_requests" }, refusal)];
  const began = performance.now();
  answerItem(run);
  await settled(run);
  expect(performance.now() - began).toBeGreaterThan(990);
  expect(api.answers).toEqual([0, 1, 2]);
  expect(run.snapshot().halt).toBeNull();
});

it("shows no new item until the server has every step", async () => {
  const run = await openTab();
  answerItem(run);
  run.advance();
  expect(run.snapshot().showing.item.id).toBe("item0");
  await settled(run);
  run.advance();
  expect(run.snapshot().showing.item.id).toBe("item1");
});

it.each(["never arrives", "never answered"])(
  "after a reload sends what waited, then one interruption, when a request %s",
  async (fault) => {
    const before = await openTab();
    api.faults = [fault];
    before.send({ choice: 0 }, at(0));
    before.send({ choice: 1 }, at(0));
    await until(() => api.faults.length === 0);

    const after = await openTab();
    expect(api.log.map((step) => step.event ?? step.choice)).toEqual([0, 1, "interruption"]);
    expect(after.snapshot().showing.item).toMatchObject({ id: "item0", made: 2 });
  },
);

it("renumbers its steps when another device only opened the session", async () => {
  const run = await openTab();
  api.take({ event: "interruption", elapsed_ms: 0 });
  answerItem(run);
  await settled(run);
  expect(api.answers).toEqual([0, 1, 2]);
  expect(run.snapshot().halt).toBeNull();
});

it("never adds its answers to those of another device", async () => {
  const run = await openTab();
  api.take({ choice: 9, elapsed_ms: 0 });
  answerItem(run);
  await until(() => run.snapshot().halt === "elsewhere");
  await openTab();
  expect(api.answers).toEqual([9]);
});

it("still delivers a stop after another device has answered", async () => {
  const run = await openTab();
  api.take({ choice: 9, elapsed_ms: 0 });
  run.send({ choice: 0 }, at(0));
  run.control({ stop: "distress" }, at(0));
  await settled(run);
  expect(api.log.map((step) => step.stop ?? step.choice)).toEqual([9, "distress"]);
});

it("lets only the newest of two tabs answer", async () => {
  const older = await openTab();
  const newer = await openTab();
  older.send({ choice: 9 }, at(0));
  await until(() => older.snapshot().halt === "elsewhere");
  answerItem(newer);
  await settled(newer);
  expect(api.answers).toEqual([0, 1, 2]);
});

it("keeps later moves off the next item when the server closes one early", async () => {
  api.answersPerItem = 1;
  const run = await openTab();
  answerItem(run);
  await settled(run);
  expect(api.answers).toEqual([0]);
});

it("keeps its steps when the token has expired, for a fresh link to send", async () => {
  const run = await openTab();
  api.faults = [problem(401, "token_expired")];
  answerItem(run);
  await until(() => run.snapshot().halt === "expired");
  expect(api.answers).toEqual([]);
  await openTab();
  expect(api.answers).toEqual([0, 1, 2]);
});

it("is not blocked for good by a step that the server refuses", async () => {
  const run = await openTab();
  api.faults = [problem(422, "no_move")];
  run.send({ choice: 9 }, at(0));
  await until(() => run.snapshot().halt === "refused");
  const reopened = await openTab();
  answerItem(reopened);
  await settled(reopened);
  expect(api.answers).toEqual([0, 1, 2]);
});

it("opens the item again for an answer that the server cannot read, and sends the mended one", async () => {
  const run = await openTab();
  api.faults = [problem(422, "not_a_number")];
  run.answer({ text: "12 cm" }, at(0));
  run.control({ event: "interruption" }, at(0));
  await settled(run);
  expect(run.snapshot().showing).toMatchObject({ stage: "open", refusal: "not_a_number" });
  answerItem(run);
  await settled(run);
  expect(run.snapshot()).toMatchObject({ halt: null, showing: { refusal: null } });
  expect(api.answers).toEqual([0, 1, 2]);
});

it("times steps by their events, and charges a pause after an answer to no item", async () => {
  const run = await openTab();
  run.snapshot().showing.clock.run(1000);
  run.send({ choice: 0 }, at(1400));
  run.send({ choice: 1 }, at(2000));
  run.answer({ choice: 2 }, at(2500));
  run.control({ event: "pause" }, { time: 3000 });
  expect(run.snapshot().paused).toBe(true);
  await settled(run);
  expect(api.log.map((step) => step.elapsed_ms)).toEqual([400, 1000, 1500, 0]);
});

it.each([
  ["tower", [0]],
  ["block", []],
])("after a pause, a %s item takes the answers %j", async (kind, answers) => {
  api.kind = kind;
  const run = await openTab();
  run.control({ event: "pause" }, at(0));
  run.control({ event: "resume" }, at(0));
  run.send({ choice: 0 }, at(0));
  await settled(run);
  expect(api.answers).toEqual(answers);
});

it.each([400, 405, 413, 500, 503])(
  "sends a step again after a %i, which is no fault of its",
  async (code) => {
    const run = await openTab();
    api.faults = [problem(code, "some_code")];
    answerItem(run);
    await settled(run);
    expect(api.answers).toEqual([0, 1, 2]);
  },
);

it("keeps its steps through a 409 that no other step explains", async () => {
  const run = await openTab();
  api.faults = [problem(409, "on_hold")];
  answerItem(run);
  await until(() => run.snapshot().halt === "unsent");
  await openTab();
  expect(api.answers).toEqual([0, 1, 2]);
});

it.each([
  ["an item on screen", undefined, (run) => run.appeared(0)],
  ["the screen before the test", true, () => undefined],
  ["feedback", true, (run) => (run.appeared(0), answerItem(run))],
])("after a reload during %s, gives unseen as %s", async (_, unseen, act) => {
  const run = await openTab();
  act(run);
  await settled(run);
  await openTab();
  expect(api.log.at(-1)).toEqual({ event: "interruption", elapsed_ms: 0, unseen });
});

it("stays on an item through its drafts, and counts its time once", async () => {
  api.answersPerItem = 1;
  const run = await openTab();
  run.appeared(0);
  api.faults = [problem(422, "not_a_number")];
  run.draft({ choice: 0 }, at(1000));
  run.draft({ choice: 1 }, at(3000));
  await settled(run);
  expect(run.snapshot().showing).toMatchObject({ stage: "open", outcome: null, refusal: null });
  run.answer({ choice: 2 }, at(3500));
  await settled(run);
  expect(api.log).toMatchObject([{ elapsed_ms: 2000 }, { elapsed_ms: 500 }]);
});

it("sends an answer that waited behind a draft", async () => {
  api.answersPerItem = 1;
  const run = await openTab();
  run.draft({ choice: 0 }, at(0));
  run.answer({ choice: 1 }, at(0));
  await settled(run);
  expect(api.answers).toEqual([0, 1]);
});
