import { expect, type Page } from "@playwright/test";

import { expectAccessible, findFilm, newName, open, signInDirectly, test } from "./fixtures.ts";

async function check(page: Page, path?: string): Promise<void> {
  if (path) await open(page, path);
  await expectAccessible(page);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
  expect(overflow, `${page.url()} scrolls sideways`).toBeLessThanOrEqual(0);
}

for (const [colorScheme, width] of [["dark", 1280], ["light", 320]] as const) {
  test(`every page passes axe, ${colorScheme} at ${width} px`, async ({ page, store, expectedFailures }) => {
    test.slow();
    expectedFailures.push("404");
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 800 });
    for (const path of ["/", "/films", "/search?q=ford", "/search?q=zzzzzz", "/sign-in", "/register", "/nowhere"]) {
      await check(page, path);
    }
    await page.getByRole("combobox", { name: "Search" }).fill("ford");
    await expect(page.getByRole("listbox")).toBeVisible();
    await page.keyboard.press("ArrowDown");
    await check(page);

    const admin = newName();
    store.run("user", "add", admin, "--admin");
    await signInDirectly(page, admin);
    await page.request.post(`/api/v1/admin/accounts/${admin}/credit`, { data: { cents: 5000 } });
    await check(page, "/wishlist");
    await findFilm(page, "Unforgiven");
    await page.getByLabel("4 out of 5").check();
    await check(page);
    await page.getByRole("button", { name: "Buy for" }).click();
    await check(page);
    await page.getByRole("button", { name: "Pay" }).click();
    await page.getByRole("link", { name: "Clint Eastwood" }).first().click();
    await expect(page.locator(".chip[aria-current]")).toBeVisible();
    await check(page);
    for (const path of ["/", "/for-you", "/library", "/ratings", "/import", "/orders", "/account", "/for-you/hidden"]) {
      await check(page, path);
    }
    for (const section of ["", "/films", "/films/new", "/users", `/users/${admin}`, "/graph", "/training", "/data", "/changes"]) {
      await check(page, `/admin${section}`);
    }
  });
}
