// @vitest-environment jsdom
import { expect, it, vi } from "vitest";

import { answerItem, api, at, openTab, problem, settled, until } from "./fakeApi.test-support";
import { QueueStorage } from "./storage";

const STOP = { stop: "other", elapsed_ms: 0 };

it("hands over what waited when the session was stopped elsewhere, and only then closes", async () => {
  const run = await openTab();
  api.take(STOP);
  api.faults = [undefined, undefined, "offline", problem(503, "database_unavailable")];
  run.subscribe(() => run.snapshot().saved && expect(api.lateAnswers).toEqual([0, 1, 2]));
  answerItem(run);
  await settled(run);
  run.advance();
  expect(run.snapshot()).toMatchObject({ showing: null, halt: null, tooLate: true });
  expect(api.late).toMatchObject([{ seq: 1 }]);
  expect((await QueueStorage.claim("s")).queue).toBeNull();
});

it("keeps them on the device, and says so, while the server will not take them", async () => {
  const run = await openTab();
  api.take(STOP);
  api.faults = [undefined, undefined, problem(401, "invalid_token")];
  answerItem(run);
  await until(() => run.snapshot().halt === "expired");
  expect(run.snapshot().saved).toBe(false);
  api.faults = [problem(422, "too_many_steps")];
  expect((await openTab()).snapshot()).toMatchObject({ halt: "unsent", saved: false });
  await openTab();
  expect(api.lateAnswers).toEqual([0, 1, 2]);
});

it("gives each step's age when it is sent, though the clock was set back", async () => {
  const run = await openTab();
  api.take(STOP);
  const page = vi.spyOn(performance, "now").mockReturnValue(1000);
  run.send({ choice: 0 }, at(0));
  page.mockReturnValue(41_000);
  vi.spyOn(Date, "now").mockReturnValue(0);
  await settled(run);
  expect(api.late[0].steps[0].age_ms).toBe(40_000);
});

it.each([
  ["another device answered first", () => api.take({ choice: 9, elapsed_ms: 0 }), [0, 1, 2]],
  ["the step before was refused", () => api.faults.push(problem(422, "no_move")), [1, 2]],
])("hands over answers with no age, to be kept but not counted, if %s", async (_, spoil, kept) => {
  const first = await openTab();
  spoil();
  answerItem(first);
  await until(() => first.snapshot().halt);
  const run = await openTab();
  run.control({ stop: "other" }, at(0));
  await settled(run);
  expect(api.lateAnswers).toEqual(kept);
  expect(api.late[0].steps.filter((step) => "age_ms" in step)).toEqual([]);
});

it("learns of a stop while it is paused", async () => {
  const run = await openTab();
  run.control({ event: "pause" }, at(0));
  await settled(run);
  api.take(STOP);
  run.look();
  await until(() => run.snapshot().session.status === "stopped");
  run.advance();
  expect(run.snapshot()).toMatchObject({ showing: null, paused: false });
  expect(api.late).toEqual([]);
});

it("hands over only the last of the drafts that waited", async () => {
  const run = await openTab();
  api.take(STOP);
  run.draft({ choice: 0 }, at(0));
  run.draft({ choice: 1 }, at(0));
  await settled(run);
  expect(api.lateAnswers).toEqual([1]);
});
