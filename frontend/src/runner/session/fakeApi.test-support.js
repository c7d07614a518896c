/* global AbortSignal, Response, URL, Event, setInterval, clearInterval, dispatchEvent */
import "fake-indexeddb/auto";

import { IDBFactory } from "fake-indexeddb";
import { afterEach, beforeEach, vi } from "vitest";

import { Run } from "./run";
import { connect } from "./server";

/** The API's step protocol, for two items that each take three `choice` steps. */
class FakeApi {
  log = [];
  replies = [];
  late = [];
  /** What goes wrong with the next requests. */
  faults = [];
  answersPerItem = 3;
  kind = "tower";

  get answers() {
    return this.log.filter((step) => "choice" in step).map((step) => step.choice);
  }

  get lateAnswers() {
    return this.late.flatMap(({ steps }) => steps.map(({ step }) => step.choice));
  }

  get next() {
    const made = this.answers.length;
    const index = Math.floor(made / this.answersPerItem);
    const status = this.log.some((step) => step.stop)
      ? "stopped"
      : index < 2
        ? "running"
        : "completed";
    const item =
      status === "running" ? { id: `item${index}`, kind: this.kind, phase: "test", made } : null;
    const paused = this.log.findLast((step) => step.event !== "interruption")?.event === "pause";
    return { seq: this.log.length + 1, status, item, paused, elapsed_ms: 0 };
  }

  take(step) {
    this.log.push(step);
    const open = this.answers.length % this.answersPerItem !== 0;
    const verdict = "choice" in step ? (open ? "in_progress" : "correct") : "recorded";
    this.replies.push({ outcome: { verdict }, next: this.next });
  }

  async reply(request) {
    if (request.method === "GET") return Response.json(this.next);
    if (request.method === "POST") {
      this.late.push(await request.json());
      return Response.json({ counted: 0, not_counted: 1 });
    }
    const seq = Number(new URL(request.url).pathname.split("/").at(-1));
    const step = await request.json();
    if (seq === this.next.seq && this.next.status === "running") this.take(step);
    return JSON.stringify(this.log[seq - 1]) === JSON.stringify(step)
      ? Response.json(this.replies[seq - 1])
      : Response.json({ code: "step_conflict" }, { status: 409 });
  }

  fetch = async (request) => {
    const fault = this.faults.shift();
    if (fault instanceof Response) return fault;
    if (fault === "offline") throw new TypeError("Failed to fetch");
    const reply = fault === "never arrives" ? null : await this.reply(request);
    if (fault === "reply lost") throw new TypeError("Failed to fetch");
    return fault ? new Promise(() => undefined) : reply;
  };
}

export let api;
let reconnecting;

beforeEach(() => {
  api = new FakeApi();
  vi.stubGlobal("indexedDB", new IDBFactory());
  vi.stubGlobal("fetch", api.fetch);
  vi.stubGlobal("matchMedia", () => ({ matches: false }));
  vi.spyOn(AbortSignal, "timeout").mockReturnValue(undefined);
  reconnecting = setInterval(() => dispatchEvent(new Event("online")), 1);
});

afterEach(() => {
  clearInterval(reconnecting);
  vi.restoreAllMocks();
});

export const until = (check) => vi.waitUntil(check, { interval: 2, timeout: 4000 });
export const settled = (run) => until(() => run.snapshot().saved || run.snapshot().halt);
export const problem = (status, code) => Response.json({ code }, { status });
export const at = (time) => ({ time, input: "touch" });

export async function openTab() {
  const server = connect({ session: "s", token: "t" }, () => undefined);
  const run = new Run("s", server, async () => undefined);
  await run.open();
  await settled(run);
  return run;
}

export function answerItem(run, first = 0) {
  run.send({ choice: first }, at(0));
  run.send({ choice: first + 1 }, at(0));
  run.answer({ choice: first + 2 }, at(0));
  run.dismiss();
}
