import { readFile } from "node:fs/promises";

import { expect } from "@playwright/test";

import { button, expectAccessible, go, heading, newName, open, signInDirectly, submitCredentials, test } from "./fixtures.ts";
import { PASSWORD, Store } from "./store.ts";

test("sign-up checks the name and password as they are typed", async ({ page, context, shopper }) => {
  await context.clearCookies();
  await open(page, "/register");
  for (const [label, typed, hint] of [
    ["Username", "no spaces", "Use 2 to 32"],
    ["Username", shopper.toUpperCase(), "That name is taken"],
    ["Username", newName(), "That name is free"],
    ["Password", "password1", "Too easy to guess"],
    ["Password", "short", "at least 8"],
    ["Password", PASSWORD, "A strong password"],
  ] as const) {
    await page.getByLabel(label).fill(typed);
    await expect(page.getByLabel(label)).toHaveAccessibleDescription(new RegExp(hint));
  }
});

test("a sign-in is renewed silently, hidden from scripts, and ended by signing out", async ({ page, context, shopper, expectedFailures }) => {
  expectedFailures.push("401");
  await context.clearCookies();
  await open(page, "/orders");
  await submitCredentials(page, "Sign in", shopper, "not the password");
  await expect(page.getByRole("alert")).toHaveText("The username or password is wrong.");
  await submitCredentials(page, "Sign in", shopper);
  await expect(heading(page)).toHaveText("Orders");
  expect(await page.evaluate(() => document.cookie)).toBe("");

  await context.clearCookies({ name: "reelgraph_access" });
  await go(page, "Account");
  await expect(page.getByText("Welcome credit")).toBeVisible();
  await button(page, "Sign out").click();
  await expect(page.getByRole("link", { name: "Sign in" })).toBeVisible();
  expect(await context.cookies()).toEqual([]);
});

test("a sign-in that has ended elsewhere leads back to the form", async ({ page, shopper, expectedFailures }) => {
  expectedFailures.push("401");
  await open(page, "/orders");
  await page.request.delete("/api/v1/session");
  await page.getByRole("link", { name: "Library" }).click();
  await expect(page.locator(".notice")).toContainText("You have been signed out");
  await submitCredentials(page, "Sign in", shopper);
  await expect(heading(page)).toHaveText("Library");
});

test("a tab notices when another has signed in as someone else", async ({ page, shopper }) => {
  await open(page, "/films");
  await expect(page.getByRole("banner")).toContainText(shopper);
  const username = newName();
  await page.request.post("/api/v1/auth/register", { data: { username, password: PASSWORD } });
  await signInDirectly(page, username);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(page.getByRole("banner")).toContainText(username);
});

test("change the password, export the data, delete the account", async ({ page, shopper }) => {
  const changed = "a different harbour";
  await open(page, "/account");
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password").fill(changed);
  await button(page, "Change password").click();
  await expect(page.getByText("Your password is changed")).toBeVisible();

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export my data" }).click();
  expect(JSON.parse(await readFile(await (await download).path(), "utf8"))).toMatchObject({ account: { username: shopper } });

  await page.getByLabel("Confirm with your password").fill(changed);
  await button(page, "Delete my account").click();
  await expect(page.getByRole("link", { name: "Sign in" })).toBeVisible();
  expect(await (await page.request.get(`/api/v1/auth/usernames/${shopper}`)).json()).toEqual({ available: true });
});

test("an empty store's first admin chooses a password, and is shown how to import", async ({ page }) => {
  const empty = await Store.serve();
  try {
    await open(page, empty.url);
    await expect(page.getByText("No films yet")).toBeVisible();
    await page.getByRole("link", { name: "Sign in" }).click();
    await submitCredentials(page, "Sign in", "admin", `${empty.oneTimePassword} `);
    await expect(page.getByLabel("New password")).toBeVisible();
    await expect(button(page, "Sign out")).toBeHidden();
    await page.getByRole("link", { name: "Films" }).click();
    await expect(page).toHaveURL(/account$/);
    await button(page, "Show").click();
    await expect(page.getByLabel("New password")).toHaveAttribute("type", "text");
    await page.getByLabel("New password").fill(PASSWORD);
    await expectAccessible(page);
    await button(page, "Change password").click();
    await expect(page.getByLabel("Current password")).toBeVisible();
    await go(page, "Home");
    await page.getByRole("link", { name: "Add films" }).click();
    await expect(page.getByRole("heading", { name: "Import your own files" })).toBeVisible();
    await expectAccessible(page);
  } finally {
    await page.close();
    await empty.close();
  }
});
