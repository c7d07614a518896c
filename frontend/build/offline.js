/** Adds to the build what a tablet needs with no network: the engine and the service worker. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";

import { build } from "vite";

import { engineFiles, hashOf } from "./engineFiles.js";

// Browsers that are new enough take the WOFF2 of each font.
const NOT_KEPT = /\.(ttf|woff|md)$/;

function listFiles(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((it) => /\.\w+$/.test(it));
  const kept = names.filter((name) => !NOT_KEPT.test(name)).sort();
  const contents = kept.map((name) => readFileSync(join(folder, name)));
  const sizes = kept.map((name, at) => [`/${name.replaceAll(sep, "/")}`, contents[at].length]);
  return { id: hashOf([...kept, ...contents]), sizes: Object.fromEntries(sizes) };
}

export function offline() {
  let engine;
  return {
    name: "halfsplit-offline",
    apply: "build",
    async config() {
      engine = await engineFiles();
      return { define: { ENGINE_ADDRESSES: JSON.stringify(engine.addresses) } };
    },
    async writeBundle({ dir }, bundle) {
      for (const [address, content] of engine.files) {
        mkdirSync(dirname(join(dir, address)), { recursive: true });
        writeFileSync(join(dir, address), content);
      }
      const { fileName } = Object.values(bundle).find(({ isEntry }) => isEntry);
      const described = { ...listFiles(dir), entry: fileName };
      await build({
        configFile: false,
        publicDir: false,
        logLevel: "warn",
        define: { BUILD: JSON.stringify(described), "process.env.NODE_ENV": '"production"' },
        build: {
          outDir: dir,
          emptyOutDir: false,
          lib: {
            entry: join(import.meta.dirname, "../src/tablet/serviceWorker.ts"),
            formats: ["iife"],
            name: "halfsplit",
            fileName: () => "service-worker.js",
          },
        },
      });
    },
  };
}
