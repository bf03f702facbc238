import { expect } from "@playwright/test";

import { action, type Film } from "./actions.ts";
import { becomeAdmin, button, csv, newName, open, signInDirectly } from "./fixtures.ts";
import { PASSWORD } from "./store.ts";

action("shopper", "a film is bought once", async ({ page, film, count, visit, press, api, total }) => {
  await visit(`/films/${film.id}`);
  await page.getByRole("button", { name: "Buy for" }).click();
  await press(page.getByRole("button", { name: "Pay" }));
  await expect(page.getByRole("main").getByRole("link", { name: /In your library|Watch/ })).toBeVisible();
  expect(await total("/me/orders")).toBe(count);
  const { account } = await api<{ account: { credit_cents: number } }>("/session");
  await expect(page.locator(".account-link .credit")).toHaveText(`$${(account.credit_cents / 100).toFixed(2)}`);
  await visit("/films?sort=oldest");
  await expect(page.locator(".price", { hasText: "Yours" })).toHaveCount(count);
});

action("shopper", "a film is rated", async ({ page, film, visit, press, api }) => {
  await visit(`/films/${film.id}`);
  await press(page.getByLabel("3.5 out of 5"));
  await expect(page.getByLabel("3.5 out of 5")).toBeChecked();
  expect(await api(`/me/films/${film.id}`)).toMatchObject({ stars: 3.5 });
  await press(button(page, "Remove rating"));
  await expect(page.getByRole("radio", { checked: true })).toHaveCount(0);
  expect(await api(`/me/films/${film.id}`)).toMatchObject({ stars: null });
});

action("shopper", "a film is wished for, and taken off the wishlist", async ({ page, film, mishap, visit, press, total }) => {
  await visit(`/films/${film.id}`);
  await press(button(page, "Wishlist"));
  await expect(button(page, "Wishlist")).toHaveAttribute("aria-pressed", "true");
  expect(await total("/me/wishlist")).toBe(1);
  await visit("/wishlist");
  await press(button(page, `Remove ${film.title}`));
  await expect(page.getByText(mishap === "Back" ? "Nothing here yet" : "Removed")).toBeVisible();
  expect(await total("/me/wishlist")).toBe(0);
});

action("shopper", "a film is dismissed", async ({ page, film, count, visit, press, total }) => {
  await visit(`/films/${film.id}`);
  await press(page.locator(".check input"));
  await expect(page.locator(".check input")).toBeChecked();
  expect(await total("/me/dismissed")).toBe(count);
});

action("shopper", "a favourite is picked", async ({ page, count, visit, press, total }) => {
  await visit("/for-you/start");
  await press(page.locator(".starter [aria-pressed=false]").nth(0));
  await expect(page.locator(".starter [aria-pressed=true]")).toHaveCount(count);
  await expect(page.getByText(`${count} picked`)).toBeVisible();
  expect(await total("/me/ratings")).toBe(count);
});

action("shopper", "a liked film is set aside from Why this?", async ({ page, film, count, visit, press, api, total }) => {
  await api(`/me/ratings/${film.id}`, "PUT", { stars: 5 });
  await visit("/for-you");
  const owing = page.locator(".film-card", { has: page.locator(".note", { hasText: film.title }) });
  await owing.first().getByRole("button", { name: "Why this?" }).click();
  await press(page.getByRole("dialog").locator("li", { hasText: film.title }).getByRole("button").first());
  await expect(page.getByRole("dialog").locator("li:not(.ignored)")).toHaveCount(0);
  await page.keyboard.press("Escape");
  await expect(owing).toHaveCount(0);
  expect(await total("/me/ignored")).toBe(count);
});

action("shopper", "the slider is moved", async ({ page, film, count, visit, press, api }) => {
  await api(`/me/ratings/${film.id}`, "PUT", { stars: 5 });
  await visit("/for-you");
  const discovery = [-2, -1, 1, 2][count - 1];
  await press(() => page.getByRole("slider").fill(String(discovery)));
  await expect(page.getByRole("slider")).toHaveValue(String(discovery));
  expect(await api("/me/tuning")).toEqual({ discovery });
});

action("shopper", "a gift code is redeemed once", async ({ page, store, shopper, count, visit, press, api }) => {
  await becomeAdmin(page, store);
  const { code } = await api<{ code: string }>("/admin/gift-codes", "POST", { cents: 100 });
  await signInDirectly(page, shopper);
  await visit("/account");
  await page.getByLabel("Gift code").fill(code);
  await press(button(page, "Redeem"));
  await expect(page.locator(".balance")).toHaveText(`$${50 + count}.00`);
  await expect(page.locator(".error:not(:empty)")).toHaveCount(0);
  expect(await api("/session")).toMatchObject({ account: { credit_cents: 5000 + 100 * count } });
});

const historyOf = (film: Film) => csv("ratings.csv", `Name,Year,Rating\n"${film.title}",${film.year},4\n`);

action("shopper", "a history is imported once", async ({ page, film, count, visit, press, total }) => {
  await visit("/import");
  await page.getByLabel("Your file").setInputFiles(historyOf(film));
  await expect(button(page, "Import")).toBeVisible();
  await press(button(page, "Import"));
  await expect(button(page, "Undo")).toHaveCount(count);
  expect(await total("/me/ratings")).toBe(count);
});

action("shopper", "an import is undone", async ({ page, film, visit, press, total }) => {
  await expect(await page.request.post("/api/v1/me/imports", { data: historyOf(film).buffer })).toBeOK();
  await visit("/import");
  await press(button(page, "Undo"));
  await expect(button(page, "Undo")).toHaveCount(0);
  await expect(page.locator(".error:not(:empty)")).toHaveCount(0);
  expect(await total("/me/ratings")).toBe(0);
});

action("shopper", "the password is changed", async ({ page, shopper, count, visit, press, api }) => {
  const password = (round: number) => PASSWORD + "!".repeat(round);
  await visit("/account");
  await page.getByLabel("Current password").fill(password(count - 1));
  await page.getByLabel("New password").fill(password(count));
  await press(button(page, "Change password"));
  await expect(page.locator(".error:not(:empty)")).toHaveCount(0);
  await api("/auth/token", "POST", { username: shopper, password: password(count) });
});

action("shopper", "an account is created", async ({ page, mishap, visit, press, api }) => {
  const name = newName();
  await page.context().clearCookies();
  await open(page, "/films");
  await visit("/register");
  await page.getByLabel("Username").fill(name);
  await page.getByLabel("Password").fill(PASSWORD);
  await press(button(page, "Create an account"));
  await expect(page.getByRole("banner")).toContainText(mishap === "Back" ? "Sign in" : name);
  expect(await api(`/auth/usernames/${name}`)).toEqual({ available: false });
});
