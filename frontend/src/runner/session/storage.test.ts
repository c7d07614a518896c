// @vitest-environment jsdom
import { openDB } from "idb";
import { expect, it, vi } from "vitest";

import { answerItem, api, at, openTab, settled, until } from "./fakeApi.test-support";
import { QueueStorage } from "./storage";

it("opens the database again when the browser has closed it", async () => {
  const transaction = vi.spyOn(IDBDatabase.prototype, "transaction");
  const run = await openTab();
  transaction.mock.contexts[0].close();
  api.faults = ["never arrives"];
  answerItem(run);
  await until(() => api.faults.length === 0);
  expect(run.snapshot().halt).toBeNull();
  await openTab();
  expect(api.answers).toEqual([0, 1, 2]);
});

it("still sends the steps that it cannot store, and halts after that", async () => {
  const run = await openTab();
  vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(() => {
    throw new DOMException("Full", "QuotaExceededError");
  });
  run.send({ choice: 0 }, at(0));
  run.send({ choice: 1 }, at(0));
  await until(() => run.snapshot().halt === "storage");
  expect(api.answers).toEqual([0, 1]);
});

it("sends the steps that release 0.1 left waiting", async () => {
  const database = await openDB("halfsplit-runner", 1, {
    upgrade: (created) => created.createObjectStore("outboxes"),
  });
  const queue = { confirmed: api.next, waiting: [{ choice: 7, elapsed_ms: 5 }] };
  await database.put("outboxes", { owner: 0.5, queue }, "s");
  await settled(await openTab());
  expect(api.answers).toEqual([7]);
});

it("leaves the newer tab's queue alone when an older tab closes while it is storing", async () => {
  const { storage: older } = await QueueStorage.claim("s");
  const { storage: newer } = await QueueStorage.claim("s");
  const queue = (step) => ({ confirmed: api.next, waiting: [{ step }], late: [], unseen: false });
  await newer.save(queue({ choice: 7 }));
  void older.save(queue({ event: "interruption" }));
  dispatchEvent(new Event("pagehide"));
  expect((await QueueStorage.claim("s")).queue).toEqual(queue({ choice: 7 }));
});
