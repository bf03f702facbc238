import { defineConfig } from "@playwright/test";

import config from "./playwright.config.ts";

export default defineConfig({ ...config, projects: undefined }, { testMatch: "timing.bench.ts", use: { baseURL: process.env.REELGRAPH_URL } });
