import { expect } from "@playwright/test";

import { action, type Film, type Round } from "./actions.ts";
import { button, csv, heading, newName } from "./fixtures.ts";

const ERRORS = ".error:not(:empty)";

async function titled(api: Round["api"], title: string): Promise<Film[]> {
  return (await api<{ items: Film[] }>(`/admin/films?q=${title}`)).items.filter((film) => film.title === title);
}

action("admin", "a film is added and edited", async ({ page, mishap, visit, press, api }) => {
  const title = `Reel of ${newName()}`;
  await visit("/admin/films/new");
  await page.getByLabel("Title", { exact: true }).fill(title);
  await press(button(page, "Save"));
  const added = await titled(api, title);
  expect(added).toHaveLength(1);
  const id = added[0]?.id ?? "";
  if (mishap === "Back") await visit(`/admin/films/${id}`);
  await expect(heading(page)).toHaveText(title);
  await expect(page.getByLabel("Upload a poster")).toBeVisible();

  await page.getByLabel("Price in dollars").fill("7.5");
  await press(button(page, "Save"));
  await expect(page.getByLabel("Price in dollars")).toHaveValue("7.50");
  await expect(page.locator(ERRORS)).toHaveCount(0);
  expect(await api(`/films/${id}`)).toMatchObject({ price_cents: 750 });

  await press(button(page, "Release"));
  await expect(button(page, "Release")).toHaveCount(0);
  expect(await api(`/admin/films/${id}`)).toMatchObject({ overrides: [] });
});

action("admin", "a film is deleted, and that is undone", async ({ page, mishap, visit, press, api, expectedFailures }) => {
  expectedFailures.push("404");
  const title = `Reel of ${newName()}`;
  const { id } = await api<Film>("/admin/films", "POST", { title, price_cents: 100 });
  await visit(`/admin/films/${id}`);
  await press(button(page, "Delete film"));
  await expect(heading(page)).toHaveText(mishap === "Back" ? /not found/i : "Films");
  expect(await titled(api, title)).toHaveLength(0);
  await visit("/admin/changes");
  await press(button(page, "Undo").first());
  await expect(page.locator(".log > li").nth(1)).toContainText("Undone by change");
  expect(await titled(api, title)).toHaveLength(1);
});

action("admin", "credit is granted and taken back", async ({ page, shopper, count, visit, press, api }) => {
  await visit(`/admin/users/${shopper}`);
  for (const [label, amount, dollars] of [["Grant credit", "3", 52 + count], ["Take this amount back", "2", 50 + count]] as const) {
    await page.getByLabel("Amount in dollars").fill(amount);
    await press(button(page, label));
    await expect(page.locator(".balance")).toHaveText(`$${dollars}.00`);
    expect(await api(`/admin/accounts?q=${shopper}`)).toMatchObject({ items: [{ credit_cents: 100 * dollars }] });
  }
});

action("admin", "an account is added, promoted and deleted", async ({ page, mishap, visit, press, total, expectedFailures }) => {
  expectedFailures.push("404");
  const name = newName();
  await visit("/admin/users");
  await page.getByLabel("Username").fill(name);
  await page.getByLabel("Make them an admin").check();
  await press(button(page, "Add account"));
  await expect(page.locator(ERRORS)).toHaveCount(0);
  await expect(page.getByLabel("Make them an admin")).not.toBeChecked();
  expect(await total(`/admin/accounts?kind=admin&q=${name}`)).toBe(1);

  await visit(`/admin/users/${name}`);
  await press(button(page, "Make a shopper"));
  await expect(button(page, "Make an admin")).toBeVisible();
  expect(await total(`/admin/accounts?kind=shopper&q=${name}`)).toBe(1);
  await press(button(page, "Delete account"));
  await expect(heading(page)).toHaveText(mishap === "Back" ? /not found/i : "Users");
  expect(await total(`/admin/accounts?q=${name}`)).toBe(0);
});

action("admin", "a node is added once", async ({ page, visit, press, api }) => {
  const name = newName();
  await visit("/admin/graph");
  await button(page, "Add").click();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await press(button(page, "Add node"));
  await expect(page.locator(ERRORS)).toHaveCount(0);
  expect((await api<{ name: string }[]>(`/admin/graph/nodes?q=${name}`)).filter((node) => node.name === name)).toHaveLength(1);
});

action("admin", "the training schedule is set", async ({ page, count, visit, press, api }) => {
  const hours = [1, 6, 168, 24][count - 1];
  await visit("/admin/training");
  await press(() => page.getByLabel("Train again").selectOption(String(hours)));
  await expect(page.getByLabel("Train again")).toHaveValue(String(hours));
  expect(await api("/admin/training")).toMatchObject({ schedule: { every_hours: hours } });
});

action("admin", "a poster is uploaded and removed", async ({ page, film, visit, press, api }) => {
  const picture = { name: "poster.png", mimeType: "image/png", buffer: await page.screenshot({ clip: { x: 0, y: 0, width: 40, height: 60 } }) };
  await visit(`/admin/films/${film.id}`);
  await press(() => page.getByLabel("Upload a poster").setInputFiles(picture));
  expect(await api(`/admin/films/${film.id}`)).toMatchObject({ has_poster: true });
  await press(button(page, "Remove"));
  await expect(button(page, "Remove")).toHaveCount(0);
  expect(await api(`/admin/films/${film.id}`)).toMatchObject({ has_poster: false });
});

action("admin", "a gift code and a new password that are shown both work", async ({ page, mishap, shopper, visit, press, api }) => {
  const shown = async (text: string) => (await page.getByText(text).innerText()).split(" ").at(-1);
  await visit("/admin/users");
  await page.getByLabel("Worth in dollars").fill("1");
  await press(button(page, "Issue a gift code"));
  // Each is shown once, on the page that Back leaves.
  if (mishap === "Back") return;
  expect(await api("/me/gift-codes", "POST", { code: await shown("Copy this code") })).toEqual({ cents: 100 });
  await visit(`/admin/users/${shopper}`);
  await press(button(page, "Reset password"));
  await api("/auth/token", "POST", { username: shopper, password: await shown("can sign in once") });
});

action("admin", "a dry run starts once", async ({ page, film, count, visit, press }) => {
  await visit("/admin/data");
  await page.getByLabel("File, under 200 MB").setInputFiles(csv("mine.csv", `id,title,shelf${count}\n${film.id},"${film.title}",1\n`));
  await expect(page.getByText("mine.csv", { exact: true })).toBeVisible();
  await press(button(page, "Dry run").first());
  await expect(page.locator(".job pre")).toContainText(`not used: shelf${count}`);
  await expect(page.locator(ERRORS)).toHaveCount(0);
});
