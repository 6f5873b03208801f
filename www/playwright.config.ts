import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  projects: [
    { name: "test", testDir: "e2e" },
    { name: "bench", testDir: "bench", timeout: 900_000 },
  ],
  reporter: "list",
  fullyParallel: true,
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1360, height: 820 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: {
      executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    },
  },
});
