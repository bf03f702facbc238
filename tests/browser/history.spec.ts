import { expect } from "@playwright/test";

import { becomeAdmin, button, csv, findFilm, go, heading, open, test, titles } from "./fixtures.ts";
import { delay, follow, settled } from "./mishaps.ts";

test("a dialog does not outlive Back, and a loading page cannot be bought from", async ({ page, shopper }) => {
  await open(page, "/");
  await expect(page.getByRole("banner")).toContainText(shopper);
  await findFilm(page, "Alien");
  await delay(page, /api\/v1\/films\//, 1000);
  await page.locator(".shelf .film-card a").first().click();
  await expect(page.locator(".loaded[inert]")).toContainText("Buy for");
  await page.getByRole("button", { name: "Buy for" }).click();
  await expect(page.getByRole("dialog")).not.toContainText("Buy Alien?");
  await page.goBack();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(heading(page)).toHaveText("Alien");
});

test("being sent to sign in keeps the page that one came from", async ({ page }) => {
  await open(page, "/films");
  await page.getByRole("navigation", { name: "Menu" }).getByRole("link", { name: "Wishlist" }).click();
  await expect(heading(page)).toHaveText("Sign in");
  await page.goBack();
  await expect(heading(page)).toHaveText("Films");
});

test("the address follows the page after Back and Forward", async ({ page }) => {
  await open(page, "/films");
  await page.getByRole("link", { name: "Next" }).click();
  await expect(page.getByText(/Page 2 of \d/)).toBeVisible();
  await expect(page.getByRole("main")).toBeFocused();
  await page.goBack();
  await expect(page.getByText("Page 1 of")).toBeVisible();
  await page.goForward();
  for (let round = 0; round < 2; round++) {
    await expect(page.getByText("Page 2 of")).toBeVisible();
    await titles(page).first().click();
    await expect(page).toHaveURL(/\/films\/\w/);
    await page.goBack();
  }
});

test("Back restores a page and its rows, after a reload and over a slow link", async ({ page }) => {
  await open(page, "/");
  const row = page.locator(".film-row").nth(3);
  await row.locator(".title").nth(12).scrollIntoViewIfNeeded();
  await page.waitForTimeout(700);
  const position = () => row.evaluate((list) => [scrollY, list.scrollLeft]);
  const before = await position();
  expect(Math.min(...before)).toBeGreaterThan(300);
  await row.locator(".title").nth(12).click();
  await expect(page).toHaveURL(/\/films\//);
  await page.reload();
  await expect(page.locator(".shell.interactive")).toBeAttached();
  await delay(page, /api\/v1\/home/, 2000);
  await page.goBack();
  await expect.poll(position).toEqual(before);
});

test("Skip to content moves the focus", async ({ page }) => {
  await open(page, "/films");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main")).toBeFocused();
});

test("a list waits for the picks that were made before it", async ({ page, shopper }) => {
  await open(page, "/for-you/start");
  await expect(page.getByRole("banner")).toContainText(shopper);
  await delay(page, /me\/ratings\//, 1000);
  const picked = await page.locator(".starter .title").first().innerText();
  await page.locator(".starter button").first().click();
  await page.getByRole("link", { name: "See my list" }).click();
  await expect(page.locator(".note").first()).toContainText(`liked ${picked}`);
});

test("the film form asks before unsaved text is lost", async ({ page, store }) => {
  await becomeAdmin(page, store);
  await open(page, "/admin/films");
  await follow(page, "/admin/films/new");
  await page.getByLabel("Synopsis").fill("A keeper tends a lighthouse.");
  for (const leave of [() => page.getByRole("link", { name: "Users" }).click(), () => page.evaluate(() => { history.back(); })]) {
    const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
    await Promise.all([asked, leave()]);
    await expect(page).toHaveURL("/admin/films/new");
    await expect(page.getByLabel("Synopsis")).toHaveValue("A keeper tends a lighthouse.");
  }
  page.once("dialog", (dialog) => void dialog.accept());
  await go(page, "Orders");
});

test("Enter in Find picks from what is typed, however slow the reply", async ({ page, store }) => {
  await becomeAdmin(page, store);
  await open(page, "/admin/graph");
  const find = page.getByRole("combobox", { name: "Find a film" });
  await find.fill("Stanley Kubr");
  await expect(page.getByRole("option", { name: "Stanley Kubrick" })).toBeVisible();
  await delay(page, /graph\/nodes\?/, 1000);
  await find.fill("Akira Kuros");
  await find.press("Enter");
  await expect(find).toHaveValue("Akira Kurosawa");
});

test("an error comes into view, and a dead server is not shown as at work", async ({ page, store, expectedFailures }) => {
  expectedFailures.push("422", "ERR_FAILED");
  await becomeAdmin(page, store);
  await page.setViewportSize({ width: 390, height: 500 });
  await open(page, "/import");
  await page.getByLabel("Your file").setInputFiles(csv("cut.zip", "PK\x03\x04 and no more"));
  await expect(page.getByRole("alert")).toContainText("not a whole zip file");
  await expect(page.getByRole("alert")).toBeInViewport();
  await open(page, "/admin/training");
  await settled(page);
  await page.route(/api\/v1/, (route) => route.abort());
  await expect(page.getByText("The store did not answer")).toBeVisible();
  await expect(button(page, "Cancel")).toBeHidden();
});

test.describe("in New Zealand", () => {
  test.use({ timezoneId: "Pacific/Auckland" });

  test("times are the reader's own", async ({ page, store }) => {
    await becomeAdmin(page, store);
    const reply = await page.request.get("/api/v1/admin/training");
    const [run] = ((await reply.json()) as { runs: { started_at: number }[] }).runs;
    const local = new Date(1000 * (run?.started_at ?? 0)).toLocaleString("sv", { timeZone: "Pacific/Auckland" });
    await open(page, "/admin/training");
    await expect(page.locator("time").first()).toHaveText(local.slice(0, 16));
  });
});
