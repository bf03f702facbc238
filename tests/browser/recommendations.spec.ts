import { expect } from "@playwright/test";

import { button, expectAccessible, heading, open, saved, test, titles } from "./fixtures.ts";

test("a new shopper picks favourites, asks why, dismisses a film and takes that back", async ({ page, shopper }) => {
  await open(page, "/for-you");
  await expect(page.getByRole("banner")).toContainText(shopper);
  await page.getByRole("link", { name: "Pick your favourites" }).click();
  const starters = page.locator(".starter button");
  for (const number of [0, 1, 2]) await saved(page, () => starters.nth(number).click());
  const picked = await page.locator(".starter [aria-pressed=true] .title").allTextContents();
  await expectAccessible(page);
  await page.getByRole("link", { name: "See my list" }).click();
  await expect(heading(page)).toHaveText("For you");
  await expect(page.locator(".note").first()).toContainText("liked");
  const listed = await titles(page).allTextContents();
  expect(listed.filter((title) => picked.includes(title))).toEqual([]);

  const [first = ""] = listed;
  await button(page, `Why this? ${first}`).click();
  const why = page.getByRole("dialog", { name: "Why this?" });
  await expect(why.getByRole("heading")).toHaveText(`Why ${first}?`);
  await expect(why.locator(".ripples .node").first()).toBeVisible();
  const explanation = await why.innerText();
  expect(picked.some((title) => explanation.includes(title))).toBe(true);
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await saved(page, () => button(page, `Not interested in ${first}`).click());
  await open(page, "/for-you");
  expect(await titles(page).allTextContents()).not.toContain(first);
  await page.getByRole("link", { name: "Hidden films" }).click();
  await expect(titles(page)).toHaveText([first]);
  await saved(page, () => page.locator(".controls button").click());
  await open(page, "/for-you");
  await expect(titles(page).first()).toHaveText(first);
});
