import { defineConfig } from "@playwright/test";

import type { Stocking } from "./fixtures.ts";
import { findProgram } from "./store.ts";

const chromium = process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");
const OWN_STORE_ONLY = ["owner.spec.ts", "firefox.spec.ts"];

export default defineConfig<object, Stocking>({
  outputDir: "results",
  reporter: "list",
  forbidOnly: true,
  // A project's tests share one store, which takes a while to stock.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  use: {
    locale: "en-GB",
    viewport: { width: 1280, height: 800 },
    screenshot: "only-on-failure",
    actionTimeout: 20_000,
    launchOptions: { executablePath: chromium, args: ["--disable-quic"] },
  },
  projects: [
    { name: "demo", testIgnore: OWN_STORE_ONLY },
    { name: "own", testMatch: [...OWN_STORE_ONLY, "*.actions.spec.ts"], use: { demo: false } },
  ],
});
