import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const executablePath =
  process.env.CHROMIUM ??
  execSync("command -v chromium || command -v chromium-browser || command -v google-chrome").toString().trim();

export default defineConfig({
  outputDir: "results",
  reporter: "list",
  forbidOnly: true,
  // Every test uses one demo store, which takes a while to stock.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  use: {
    locale: "en-GB",
    viewport: { width: 1280, height: 800 },
    screenshot: "only-on-failure",
    actionTimeout: 20_000,
    launchOptions: { executablePath, args: ["--disable-quic"] },
  },
});
