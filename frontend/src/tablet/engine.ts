/** The page's side of `halfsplit_engine.sessions.tablet`. Calls are answered in order. */
import type { Schemas } from "../api/client";
import type { Item, Outcome, Step } from "../runner/session/types";
import type { Call } from "./engine.worker";

export interface StepTaken {
  entry: string;
  outcome: Outcome;
  clock: { paused: boolean; elapsed_ms: number };
  shown: string | null;
  item: Item | null;
}

export interface Provisional {
  counts: Schemas["Counts"];
  complete: boolean;
  alerts: number;
  score:
    | (Pick<Schemas["MainScore"], "measure" | "limits" | "cautions"> & {
        /** The value, and the ends of its interval. */
        figures: number[];
        decimals: number;
      })
    | null;
}

export class EngineFailed extends Error {}

let running: { worker: Worker; failed: Promise<never> } | undefined;

/** It takes seconds, so a page calls this well before it needs an answer. */
export function startEngine() {
  if (running) return running;
  const worker = new Worker(new URL("./engine.worker.ts", import.meta.url), { type: "module" });
  const failed = new Promise<never>((_, reject) => {
    worker.onerror = () => reject(new EngineFailed("Its script could not be loaded."));
  });
  failed.catch(() => undefined);
  return (running = { worker, failed });
}

export function stopEngine(): void {
  running?.worker.terminate();
  running = undefined;
}

function call<Value>(method: string, ...given: unknown[]): Promise<Value> {
  const { worker, failed } = startEngine();
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ method, given } satisfies Call, [port2]);
  const reply = new Promise<Value>((resolve, reject) => {
    port1.onmessage = ({ data }: MessageEvent<{ value: Value; error?: string }>) => {
      port1.close();
      if (data.error) reject(new EngineFailed(data.error));
      else resolve(data.value);
    };
  });
  return Promise.race([reply, failed]);
}

export const engine = {
  open: (definition: string, setup: string, history: string[]) =>
    call<undefined>("open", definition, setup, history),
  wouldShow: (shown: string) => call<boolean>("would_show", shown),
  step: async (shown: string, step: Step, serverMs: number, wasPaused: boolean) =>
    JSON.parse(await call("step", shown, JSON.stringify(step), serverMs, wasPaused)) as
      StepTaken | { refused: string },
  result: async () => JSON.parse(await call("result")) as Provisional,
};
