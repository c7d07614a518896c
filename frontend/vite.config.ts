import optimizeLocales from "@react-aria/optimize-locales-plugin";
import { defineConfig } from "vite";

import { offline } from "./build/offline.js";
import { languages } from "./src/i18n/languages";

export default defineConfig({
  plugins: [{ ...optimizeLocales.vite({ locales: [...languages] }), enforce: "pre" }, offline()],
  worker: { format: "es" },
  build: {
    outDir: "../services/assessment-api/src/halfsplit_api/static",
    // public/browser-check.js turns older browsers away.
    target: ["safari16.4", "ios16.4", "chrome111", "edge111", "firefox121"],
    emptyOutDir: true,
    // The Content-Security-Policy allows no inline font or script.
    assetsInlineLimit: 0,
    license: { fileName: "third-party-licences.md" },
    reportCompressedSize: false,
    rollupOptions: {
      onwarn(warning, warn) {
        // Libraries mark modules "use client", which means nothing in a static site.
        if (warning.code !== "MODULE_LEVEL_DIRECTIVE") warn(warning);
      },
    },
  },
  server: { proxy: { "/api": "http://127.0.0.1:8000" } },
});
