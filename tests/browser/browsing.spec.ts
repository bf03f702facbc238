import { expect } from "@playwright/test";

import { button, findFilm, go, heading, open, test, titles } from "./fixtures.ts";

test("the home page hydrates, and links then load no new document", async ({ page }) => {
  await open(page, "/");
  await expect(page.locator(".shelf").filter({ hasText: "Discover" }).locator(".film-card")).toHaveCount(50);
  await expect(page.getByRole("contentinfo")).toContainText("simulated");
  let documents = 0;
  page.on("request", (request) => (documents += Number(request.isNavigationRequest())));

  await findFilm(page, "Jaws");
  await expect(page).toHaveTitle("Jaws (1975) · Reelgraph");
  await page.getByRole("link", { name: "Steven Spielberg" }).first().click();
  await expect(heading(page)).toHaveText("Steven Spielberg");
  await titles(page).getByText("Jurassic Park").click();
  await page.getByRole("link", { name: "Amblin Entertainment" }).click();
  await expect(titles(page)).toContainText(["Back to the Future"]);
  await page.goBack();
  await page.locator(".shelf .film-card a").first().click();
  await expect(heading(page)).not.toHaveText("Jurassic Park");
  await page.locator(".film header .chip").first().click();
  await expect(page).toHaveURL(/\/genre\//);
  expect(documents).toBe(0);
});

test("filters live in the URL, and Back restores them and the scroll", async ({ page }) => {
  await open(page, "/films");
  await page.getByLabel("Genre").selectOption("Drama");
  await page.getByLabel("Sort by").selectOption("Oldest");
  await expect(page).toHaveURL("/films?genre=Drama&sort=oldest");
  await expect(page.locator(".film-card .facts").first()).toContainText("192");
  const firstPage = await titles(page).allTextContents();
  await page.getByRole("link", { name: "Next" }).click();
  await expect(titles(page).first()).not.toHaveText(firstPage[0] ?? "");
  const secondPage = await titles(page).allTextContents();
  expect(secondPage.filter((title) => firstPage.includes(title))).toEqual([]);

  await titles(page).nth(30).scrollIntoViewIfNeeded();
  const scroll = () => page.evaluate(() => scrollY);
  const before = await scroll();
  expect(before).toBeGreaterThan(600);
  await titles(page).nth(30).click();
  await expect(heading(page)).toHaveText(secondPage[30] ?? "");
  expect(await scroll()).toBe(0);
  await page.goBack();
  await expect(titles(page)).toHaveText(secondPage);
  await expect(page.getByLabel("Genre")).toHaveValue("Drama");
  await expect.poll(scroll).toBe(before);

  await page.getByLabel("Decade").selectOption("2020s");
  await page.getByRole("combobox", { name: "Price", exact: true }).selectOption("Up to $4.00");
  await page.getByLabel("Country").selectOption("Soviet Union");
  await page.getByRole("combobox", { name: "Rating", exact: true }).selectOption("3 ★ and up");
  await expect(page).not.toHaveURL(/cursor/);
  await page.getByRole("link", { name: "Clear filters" }).click();
  await expect(page.getByLabel("Genre")).toHaveValue("");
  await expect(titles(page)).toHaveCount(48);
});

test("search forgives, and works from the keyboard", async ({ page }) => {
  await open(page, "/");
  const [box, options] = [page.getByRole("combobox", { name: "Search" }), page.getByRole("listbox").getByRole("option")];
  await box.pressSequentially("matirx");
  await expect(options.first()).toContainText("The Matrix");
  await box.press("Escape");
  await expect(options).toHaveCount(0);
  await box.fill("七人の侍");
  await expect(options.first()).toContainText("Seven Samurai");
  await box.press("ArrowDown");
  await box.press("Enter");
  await expect(heading(page)).toHaveText("Seven Samurai");

  await box.fill("tom hanks");
  await expect(options.first()).toContainText("Tom Hanks");
  await box.press("Enter");
  await expect(heading(page)).toHaveText("Results for “tom hanks”");
  await expect(titles(page)).toContainText(["Forrest Gump"]);
  await page.getByRole("list", { name: "People" }).getByRole("link").first().click();
  await expect(heading(page)).toHaveText("Tom Hanks");
});

test("a slow reply never replaces a newer one", async ({ page }) => {
  await open(page, "/");
  const [box, options] = [page.getByRole("combobox", { name: "Search" }), page.getByRole("listbox").getByRole("option")];
  const held = new Promise<() => Promise<void>>((resolve) => {
    void page.route(/search\?q=jaws/, (route) => {
      resolve(() => route.continue());
    });
  });
  await box.fill("jaws");
  const release = await held;
  await box.fill("vertigo");
  await expect(options.first()).toContainText("Vertigo");
  const late = page.waitForEvent("requestfinished", (request) => request.url().includes("q=jaws"));
  await release();
  await late;
  await page.waitForTimeout(500);
  await expect(options.first()).toContainText("Vertigo");
});

test("a page that fails to load says so, and can be tried again", async ({ page, expectedFailures }) => {
  expectedFailures.push("ERR_FAILED");
  await open(page, "/sign-in");
  await page.route(/api\/v1/, (route) => route.abort());
  await go(page, "Films");
  await expect(page.getByText("The store did not answer")).toBeVisible();
  await page.unrouteAll();
  await button(page, "Try again").click();
  await expect(titles(page)).toHaveCount(48);
  await expect(page.getByLabel("Genre")).toBeVisible();
});

test("theme, language and the pinned navigation are remembered", async ({ page }) => {
  await open(page, "/films");
  const width = async () => (await page.getByRole("main").boundingBox())?.width ?? 0;
  const pinnedWidth = await width();
  await button(page, "Keep open").click();
  await page.getByLabel("Theme").selectOption("Dark");
  await page.getByLabel("Language").selectOption("简体中文");
  await expect(heading(page)).toHaveText("全部电影");
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(16, 18, 22)");
  await expect(page.locator(".shell.interactive")).toBeAttached();
  await page.getByLabel("类型").selectOption("西部");
  await expect(page).toHaveURL(/genre=Western/);
  expect(await width()).toBeGreaterThan(pinnedWidth);
});

test("on a phone the navigation is a drawer", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await open(page, "/");
  await expect(page.getByRole("navigation")).toBeHidden();
  await button(page, "Menu").click();
  await go(page, "Films");
  await expect(page.getByRole("navigation", { name: "Menu" })).toBeHidden();
  await button(page, "Menu").click();
  await go(page, "Films");
  await expect(page.getByRole("navigation", { name: "Menu" })).toBeHidden();
});
