import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

const PORT = 4174;

const chromium = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
if (!chromium) throw new Error("the tests need chromium on PATH");

export default defineConfig({
  projects: [
    { name: "tests", testDir: "tests" },
    { name: "bench", testDir: "bench", testMatch: "*.ts" },
  ],
  outputDir: "../build/playwright",
  reporter: "list",
  workers: 1,
  forbidOnly: true,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  webServer: { command: `vite preview --port ${PORT} --strictPort`, port: PORT },
  use: {
    viewport: { width: 1280, height: 800 },
    // The preview then starts paused.
    contextOptions: { reducedMotion: "reduce" },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: chromium, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] },
  },
});
