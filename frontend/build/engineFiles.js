/** Pyodide, the engine's libraries and the engine, as a tablet downloads them. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import { env } from "node:process";

import { loadPyodide } from "pyodide";

const HERE = import.meta.dirname;
const PYODIDE = join(HERE, "../node_modules/pyodide");
const CACHE = join(HERE, "../node_modules/.cache/halfsplit");
const SOURCE = join(HERE, "../../services/engine/src");
const REQUIREMENTS = join(HERE, "requirements.txt");
const PACK = readFileSync(join(HERE, "pack.py"), "utf8");
const AS_SHIPPED = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"];

export const hashOf = (parts) =>
  parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 16);

const filesIn = (folder, names) => names.map((name) => [name, readFileSync(join(folder, name))]);

function downloadWheels(folder) {
  const { info } = JSON.parse(readFileSync(join(PYODIDE, "pyodide-lock.json"), "utf8"));
  const options = [
    ...["--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary", ":all:"],
    ...["--platform", `pyemscripten_${info.abi_version}_wasm32`, "--python-version", info.python],
    ...["--requirement", REQUIREMENTS, "--dest", join(folder, "wheels")],
  ];
  execFileSync(env.PYTHON ?? "python3", ["-m", "pip", "download", ...options], { stdio: "pipe" });
}

/** The folder that holds what `task` of pack.py wrote. Only the latest is kept. */
async function packed(task, hash, before = () => undefined) {
  const [parent, done] = [join(CACHE, task), join(CACHE, task, hash)];
  if (existsSync(done)) return done;
  rmSync(parent, { recursive: true, force: true });
  mkdirSync(parent, { recursive: true });
  const out = mkdtempSync(join(parent, "unfinished-"));
  before(out);
  const python = await loadPyodide();
  for (const [name, folder] of Object.entries({ out, pyodide: PYODIDE, source: SOURCE })) {
    python.mountNodeFS(`/${name}`, folder);
  }
  python.runPython(`${PACK}\n${task}()`);
  renameSync(out, done);
  return done;
}

/** Two folders, so that a new release of the engine alone is a small download. */
export async function engineFiles() {
  const shipped = filesIn(PYODIDE, AS_SHIPPED);
  const libraries = hashOf([...shipped.flat(), readFileSync(REQUIREMENTS), PACK]);
  const sources = readdirSync(SOURCE, { recursive: true }).filter((it) => /\.(?!pyc)\w+$/.test(it));
  const engine = hashOf([libraries, ...filesIn(SOURCE, sources.sort()).flat()]);
  const librariesIn = await packed("pack_libraries", libraries, downloadWheels);
  const engineIn = await packed("pack_engine", engine);
  const runtime = [...shipped, ...filesIn(librariesIn, ["python_stdlib.zip", "libraries.zip"])];
  const addresses = { runtime: `/engine/${libraries}/`, engine: `/engine/${engine}/engine.zip` };
  const files = new Map(runtime.map(([name, content]) => [addresses.runtime + name, content]));
  files.set(addresses.engine, readFileSync(join(engineIn, "engine.zip")));
  return { addresses, files };
}
