import { expect } from "@playwright/test";

import { becomeAdmin, button, csv, expectAccessible, findFilm, go, heading, newName, open, submitCredentials, test, titles } from "./fixtures.ts";

test("a purchase shows a changed price first, charges once, and unlocks the film", async ({ page, store, shopper, expectedFailures }) => {
  expectedFailures.push("409");
  const priced = (price: string) => {
    store.importMovies(
      "movieId,title,price,trailer_url,watch_url\n" +
        `1,Test Reel (2020),${price},https://films.example/trailer,https://films.example/watch\n2,Costly Reel,500,,\n`,
    );
  };
  priced("3");
  await open(page, "/films/ml1");
  await expect(page.getByRole("link", { name: "Trailer" })).toHaveAttribute("href", "https://films.example/trailer");
  await button(page, "Buy for $3.00").click();
  priced("4.50");
  await button(page, "Pay $3.00").click();
  await expect(page.getByRole("alert")).toContainText("The price has changed");
  await button(page, "Pay $4.50").dblclick();
  await expect(page.getByRole("link", { name: "Watch" })).toHaveAttribute("href", "https://films.example/watch");
  await expect(page.locator(".account-link")).toHaveText(`$45.50${shopper}`);
  await go(page, "Library");
  await expect(titles(page)).toHaveText(["Test Reel"]);
  await go(page, "Orders");
  await expect(page.locator("tbody tr")).toHaveText([/Test Reel.*\$4\.50/]);

  await findFilm(page, "Costly Reel");
  await button(page, "Buy for $500.00").click();
  await expect(button(page, "Pay $500.00")).toBeDisabled();
  await page.getByRole("link", { name: "Redeem a gift code" }).click();
  await expect(heading(page)).toHaveText("Account");
});

test("an admin tries a file dry, and downloads a backup", async ({ page, store }) => {
  await becomeAdmin(page, store);
  await open(page, "/admin/data");
  await page.getByLabel("File, under 200 MB").setInputFiles(csv("mine.csv", "id;Titel;price\na;Mine;1,50\nb;Bad;free\n"));
  await expect(page.getByText("Mine · Bad")).toBeVisible();
  await page.getByLabel("Titel").selectOption("Title");
  await button(page, "Dry run").first().click();
  await expect(page.locator(".job pre")).toContainText('mine.csv, line 3: price is "free"');
  await expect(page.locator(".job pre")).toContainText("Films: 1 added");
  await expectAccessible(page);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download a backup" }).click();
  expect((await download).suggestedFilename()).toMatch(/^reelgraph-.*\.backup$/);
  expect(await (await download).failure()).toBeNull();
});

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
  const card = page.locator(".film-card:nth-child(-n + 10)", { hasText: "You bought Harbour 3, also directed by Director 3" });
  await card.getByRole("button", { name: "Why this?" }).first().click();
  await expect(page.getByRole("dialog")).toContainText("Director 3");
  await button(page, "Close").click();
  await go(page, "Library");
  await expect(titles(page)).toHaveText(["Harbour 3"]);
  await page.evaluate(() => {
    history.back();
  });
  await expect(heading(page)).toHaveText("For you");
});
