import { defineConfig } from "@playwright/test";

import config from "./playwright.config.ts";

export default defineConfig(config, { testMatch: "timing.bench.ts", use: { baseURL: process.env.REELGRAPH_URL } });
