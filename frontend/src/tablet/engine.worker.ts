/** The server's own Python engine, off the thread that draws. It holds one test at a time. */
import type { loadPyodide } from "pyodide";
import type { PyCallable, PyProxy } from "pyodide/ffi";

declare const ENGINE_ADDRESSES: { runtime: string; engine: string };

export interface Call {
  method: string;
  given: unknown[];
}

const LIBRARIES = "/libraries";

async function start() {
  const { runtime, engine } = ENGINE_ADDRESSES;
  const archives = [`${runtime}libraries.zip`, engine].map(async (address) =>
    (await fetch(address)).arrayBuffer(),
  );
  const loader = (await import(/* @vite-ignore */ `${runtime}pyodide.mjs`)) as {
    loadPyodide: typeof loadPyodide;
  };
  const python = await loader.loadPyodide({ indexURL: runtime, env: { PYTHONPATH: LIBRARIES } });
  for (const archive of archives) {
    python.unpackArchive(await archive, "zip", { extractDir: LIBRARIES });
  }
  python.runPython("import importlib; importlib.invalidate_caches()");
  const open = python.pyimport("halfsplit_engine.sessions.tablet.TabletTest") as PyCallable;
  return (given: unknown[]) =>
    open(...given.map((each) => python.toPy(each) as unknown)) as PyProxy;
}

const started = start();
let test: PyProxy | undefined;

addEventListener("message", ({ data: { method, given }, ports: [port] }: MessageEvent<Call>) => {
  started
    .then((open) => {
      if (method !== "open") return (test?.[method] as PyCallable)(...given) as unknown;
      test?.destroy();
      test = undefined;
      test = open(given);
    })
    .then(
      (value) => port?.postMessage({ value }),
      (error: unknown) => port?.postMessage({ error: String(error) }),
    );
});
