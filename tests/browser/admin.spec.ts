import { expect, type Page } from "@playwright/test";

import { becomeAdmin, button, expectAccessible, findFilm, open, saved, test } from "./fixtures.ts";

async function openEditor(page: Page): Promise<void> {
  await open(page, "/admin/graph");
  await button(page, "Query").click();
}

test("a director is corrected by form and by query, shows in a reason, and is undone", async ({ page, store }) => {
  test.slow();
  await becomeAdmin(page, store);
  await open(page, "/");
  await findFilm(page, "Alien");
  await saved(page, () => page.getByLabel("5 out of 5", { exact: true }).check());
  const filmPage = new URL(page.url()).pathname;
  await findFilm(page, "Aliens");
  const sequel = new URL(page.url()).pathname.split("/").at(-1) ?? "";

  const expectDirector = async (right: string, wrong: string) => {
    await open(page, filmPage);
    await expect(page.getByRole("main").getByRole("link", { name: right, exact: true }).first()).toBeVisible();
    await expect(page.getByRole("main").getByRole("link", { name: wrong, exact: true })).toHaveCount(0);
  };
  const reason = async () => {
    const reply = await page.request.get(`/api/v1/me/recommendations/${sequel}`);
    return ((await reply.json()) as { reason: { text: string } }).reason.text;
  };
  const expectChangeAndUndo = async () => {
    await expectDirector("James Cameron", "Ridley Scott");
    expect(await reason()).toBe("You liked Alien, also directed by James Cameron");
    await open(page, "/admin/changes");
    await button(page, "Undo").first().click();
    await expect(page.getByText("is undone.")).toBeVisible();
    await expectDirector("Ridley Scott", "James Cameron");
    expect(await reason()).not.toContain("James Cameron");
  };

  await open(page, `/admin${filmPage}`);
  await button(page, "Remove Ridley Scott as Director").click();
  await page.getByRole("combobox", { name: "Name" }).fill("James Camer");
  await page.getByRole("option", { name: "James Cameron" }).click();
  await button(page, "Save").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await expectChangeAndUndo();

  await openEditor(page);
  await page
    .getByLabel("Query (")
    .fill("MATCH (f:film {title: 'Alien'})-[d:director]->(:person), (p:person {name: 'James Cameron'}) DELETE d INSERT (f)-[:director]->(p)");
  await page.getByLabel("Allow writing").check();
  await button(page, "Run").click();
  await expect(page.getByText("Nothing has changed yet")).toBeVisible({ timeout: 90_000 });
  await button(page, "Commit").click();
  await expect(page.getByText("Saved as change")).toBeVisible();
  await expectChangeAndUndo();
});

test("every example query runs, and a write is refused in words while writing is off", async ({ page, store, expectedFailures }) => {
  expectedFailures.push("403", "422");
  await becomeAdmin(page, store);
  await openEditor(page);
  await page.getByText("Examples").click();
  const examples = await page.locator("details[open] button").all();
  const write = examples.pop();
  expect(examples.length).toBeGreaterThan(3);
  for (const example of examples) {
    await example.click();
    const reply = page.waitForResponse((response) => response.request().method() === "POST" && response.url().includes("quer"), { timeout: 90_000 });
    await button(page, "Run").click();
    expect((await reply).status(), await example.innerText()).toBe(200);
    await expect(page.getByText(/Rows: \d/)).toBeVisible();
  }
  await expectAccessible(page);
  await write?.click();
  await button(page, "Run").click();
  await expect(page.getByRole("alert").filter({ hasText: /writing/i })).toBeVisible();
});

test("a node is found and expanded, and the table lists what the canvas holds", async ({ page, store }) => {
  await becomeAdmin(page, store);
  await open(page, "/admin/graph");
  await page.getByRole("combobox", { name: "Find a film" }).fill("Stanley Kubr");
  await page.getByRole("option", { name: "Stanley Kubrick" }).click();
  await page.locator(".relations button").first().click();
  await button(page, "Show as a table").click();
  await expect(page.getByRole("cell", { name: "The Shining" }).first()).toBeVisible();
});
