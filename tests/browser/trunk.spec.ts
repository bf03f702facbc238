import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { relative } from "node:path";

import { expect } from "@playwright/test";

import { findFilm, heading, newName, open, saved, submitCredentials, test } from "./fixtures.ts";
import { outputUntil, ROOT, stop } from "./store.ts";

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

test("`trunk serve` runs the same app, rendered in the browser", async ({ page, store }, info) => {
  // The first run compiles the app's dependencies.
  test.setTimeout(900_000);
  // The project's own settings, but with this test's server and a free port.
  const [config, root] = [info.outputPath("Trunk.toml"), relative(info.outputDir, ROOT)];
  const settings = readFileSync(`${ROOT}/Trunk.toml`, "utf8").replace("http://127.0.0.1:3000", store.url);
  writeFileSync(config, settings.replace(/"(app|frontend|public|style)/g, `"${root}/$1`));
  const port = await freePort();
  const options = ["--config", config, "--port", String(port), "--skip-version-check", "--no-autoreload"];
  const trunk = spawn("trunk", ["serve", ...options], { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"] });
  try {
    expect(await outputUntil(trunk, /server listening at/)).toContain("success");
    const url = `http://127.0.0.1:${port}/register`;
    await expect.poll(async () => (await fetch(url).catch(() => null))?.text()).toContain("<body></body>");
    await open(page, url);
    await submitCredentials(page, "Create an account", newName());
    await expect(heading(page)).toHaveText("Home");
    await findFilm(page, "Vertigo");
    await saved(page, () => page.getByLabel("4 out of 5").check());
    await page.reload();
    await expect(page.getByLabel("4 out of 5")).toBeChecked();
  } finally {
    await page.close();
    await stop(trunk);
  }
});
