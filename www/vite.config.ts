import { defineConfig } from "vite";

export default defineConfig({
  root: "page",
  // Relative addresses work from any sub-path.
  base: "./",
  build: {
    outDir: "../../dist/www",
    emptyOutDir: true,
    // The Content-Security-Policy allows no `data:` address.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
  worker: { format: "es" },
  preview: { host: "127.0.0.1" },
});
