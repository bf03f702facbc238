import { expect } from "@playwright/test";

import { button, findFilm, go, heading, newName, open, saved, signInDirectly, submitCredentials, test, titles } from "./fixtures.ts";

test("register, rate five films, and the list changes to suit them", async ({ page }) => {
  await open(page, "/register");
  await submitCredentials(page, "Create an account", newName());
  await expect(page.getByRole("heading", { name: "For you" })).toBeVisible();
  await go(page, "For you");
  await expect(page.locator(".note").first()).toHaveText("Popular in this store");

  const liked = ["Alien", "The Thing", "The Shining", "Halloween", "The Exorcist"];
  for (const title of liked) {
    await findFilm(page, title);
    await saved(page, () => page.getByLabel("5 out of 5", { exact: true }).check());
  }
  await go(page, "For you");
  await expect(page.locator(".note").first()).toContainText("liked");
  expect((await titles(page).allTextContents()).filter((title) => liked.includes(title))).toEqual([]);
  const reply = await page.request.get("/api/v1/me/recommendations?limit=8");
  const { items } = (await reply.json()) as { items: { film: { title: string; genres: string[] } }[] };
  await expect(titles(page)).toContainText(items.map(({ film }) => film.title));
  expect(items.filter(({ film }) => film.genres.includes("Horror")).length).toBeGreaterThanOrEqual(5);
});

test("a rating is set in halves, changed by keyboard, and removed", async ({ page, shopper }) => {
  await open(page, "/");
  await expect(page.getByRole("banner")).toContainText(shopper);
  await findFilm(page, "Heat");
  await saved(page, () => page.getByLabel("3.5 out of 5").check());
  await saved(page, () => page.keyboard.press("ArrowRight"));
  await go(page, "Ratings");
  await expect(page.locator(".note")).toHaveText("You gave it 4 ★");
  await titles(page).click();
  await expect(page.getByLabel("4 out of 5")).toBeChecked();
  await saved(page, () => button(page, "Remove rating").click());
  await expect(page.getByRole("radio", { checked: true })).toHaveCount(0);
  await go(page, "Ratings");
  await expect(page.getByText("Nothing here yet")).toBeVisible();
});

test("a change that the server did not take is undone on the page", async ({ page, shopper, expectedFailures }) => {
  expectedFailures.push("ERR_FAILED");
  await open(page, "/");
  await expect(page.getByRole("banner")).toContainText(shopper);
  await findFilm(page, "Heat");
  await page.route(/me\/wishlist/, (route) => route.abort());
  await button(page, "Wishlist").click();
  await expect(page.locator(".notice")).toContainText("did not answer");
  await expect(button(page, "Wishlist")).toHaveAttribute("aria-pressed", "false");
});

test("a visitor's press is finished after signing in", async ({ page, context }) => {
  const username = newName();
  const asVisitor = async () => {
    await context.clearCookies();
    await open(page, "/");
    await findFilm(page, "Casablanca");
  };
  await asVisitor();
  await button(page, "Wishlist").click();
  await page.getByRole("link", { name: "Create an account" }).click();
  await saved(page, () => submitCredentials(page, "Create an account", username));
  await expect(button(page, "Wishlist")).toHaveAttribute("aria-pressed", "true");
  await go(page, "Wishlist");
  await expect(titles(page)).toHaveText(["Casablanca"]);

  await asVisitor();
  await page.getByLabel("4.5 out of 5").click();
  await expect(heading(page)).toHaveText("Sign in");
  await open(page, page.url());
  // What Chrome's autofill sends.
  await page.getByLabel("Username").evaluate((input) => input.dispatchEvent(new Event("keydown", { bubbles: true })));
  await saved(page, () => submitCredentials(page, "Sign in", username));
  await expect(page.getByLabel("4.5 out of 5")).toBeChecked();

  await asVisitor();
  await page.getByRole("button", { name: "Buy for" }).click();
  await submitCredentials(page, "Sign in", username);
  await expect(page.getByRole("dialog", { name: "Buy Casablanca" })).toBeVisible();
  await expect(page.locator(".account-link")).toContainText("$50.00");
});

test("an admin grants credit and issues a gift code, which a shopper redeems", async ({ page, store, shopper }) => {
  store.run("user", "add", "owner", "--admin");
  const become = async (username: string, path: string) => {
    await signInDirectly(page, username);
    await open(page, path);
  };
  await become("owner", `/admin/users/${shopper}`);
  await page.getByLabel("Amount in dollars").fill("2.50");
  await button(page, "Grant credit").click();
  await expect(page.getByText(`${shopper} now has $52.50.`)).toBeVisible();
  await page.getByRole("link", { name: "Users" }).click();
  await page.getByLabel("Worth in dollars").fill("10");
  await button(page, "Issue a gift code").click();
  const code = (await page.getByText("Copy this code").innerText()).split(" ").at(-1) ?? "";

  await become(shopper, "/account");
  await page.getByLabel("Gift code").fill(code);
  await button(page, "Redeem").click();
  await expect(page.locator(".balance")).toHaveText("$62.50");
  await expect(page.locator("tbody td:last-child")).toHaveText(["$10.00", "$2.50", "$50.00"]);
});
