import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

import type { Stocking } from "./fixtures.ts";

function find(...programs: string[]): string {
  return execSync(programs.map((program) => `command -v ${program}`).join(" || ")).toString().trim();
}

const chromium = process.env.CHROMIUM ?? find("chromium", "chromium-browser", "google-chrome");
const firefox = process.env.FIREFOX ?? find("firefox-esr", "firefox");
const OWN_STORE_ONLY = ["owner.spec.ts", "main-path.spec.ts"];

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
    {
      name: "firefox",
      testMatch: "main-path.spec.ts",
      // This channel drives an ordinary Firefox, over WebDriver BiDi.
      use: {
        demo: false,
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: firefox },
        // Firefox ESR cannot be told to emulate these.
        colorScheme: null,
        contextOptions: { reducedMotion: null, forcedColors: null, contrast: null },
      },
    },
  ],
});
