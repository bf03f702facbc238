import { expect } from "@playwright/test";

import { button, findFilm, go, heading, newName, open, submitCredentials, test, titles } from "./fixtures.ts";

test("a shopper registers, buys a film, and is offered more by its director", async ({ page, store }) => {
  await open(page, "/register");
  const name = newName();
  await submitCredentials(page, "Create an account", name);
  await expect(page.locator(".account-link")).toBeVisible();
  await store.fund(name);
  await findFilm(page, "Harbour 3");
  await page.getByRole("button", { name: "Buy for" }).click();
  await page.getByRole("button", { name: "Pay" }).click();
  await expect(page.getByRole("link", { name: "Watch" })).toBeVisible();
  await go(page, "For you");
  await expect(page.locator(".note").first()).toHaveText("You bought Harbour 3, also directed by Director 3");
  await page.getByRole("button", { name: "Why this?" }).first().click();
  await expect(page.getByRole("dialog")).toContainText("Director 3");
  await button(page, "Close").click();
  await go(page, "Library");
  await expect(titles(page)).toHaveText(["Harbour 3"]);
  await page.evaluate(() => {
    history.back();
  });
  await expect(heading(page)).toHaveText("For you");
});
