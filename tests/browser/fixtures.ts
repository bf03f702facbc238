// What every browser test gets: a store, and a watch on the console.

import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

import { PASSWORD, Store } from "./store.ts";

let visitors = 0;
let names = 0;

interface Fixtures {
  /** Statuses that the test provokes. Chromium logs each failed request as an error. */
  expectedFailures: string[];
  /** A new account's name. The page's cookies are signed in to it. */
  shopper: string;
}

export interface Stocking {
  /** Otherwise the store starts empty, and imports a spreadsheet. */
  demo: boolean;
}

export const test = base.extend<Fixtures, Stocking & { store: Store }>({
  demo: [true, { scope: "worker", option: true }],
  store: [
    async ({ demo }, use) => {
      const store = await (demo ? Store.serve("--demo") : Store.serveOwn());
      await use(store);
      await store.close();
    },
    { scope: "worker", timeout: 300_000 },
  ],
  baseURL: async ({ store }, use) => {
    await use(store.url);
  },
  // Each test is a visitor of its own, with rate limits of its own.
  extraHTTPHeaders: async ({}, use) => {
    await use({ "x-forwarded-for": `192.0.2.${++visitors}` });
  },
  expectedFailures: async ({}, use) => {
    await use([]);
  },
  // Any console error or warning fails the test, which covers hydration, panics and the security policy.
  page: async ({ page, expectedFailures }, use) => {
    const complaints: string[] = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => {
      const text = message.text();
      const expected = text.startsWith("Failed to load") && expectedFailures.some((status) => text.includes(status));
      if (["error", "warning"].includes(message.type()) && !expected) complaints.push(text);
    });
    await use(page);
    expect(complaints).toEqual([]);
  },
  shopper: async ({ page, store }, use) => {
    const username = newName();
    await expect(await page.request.post("/api/v1/auth/register", { data: { username, password: PASSWORD } })).toBeOK();
    await store.fund(username);
    await signInDirectly(page, username);
    await use(username);
  },
});

export function newName(): string {
  return `shopper${++names}x`;
}

export function csv(name: string, text: string): { name: string; mimeType: string; buffer: Buffer } {
  return { name, mimeType: "text/csv", buffer: Buffer.from(text) };
}

export async function signInDirectly(page: Page, username: string): Promise<void> {
  await expect(await page.request.post("/api/v1/session", { data: { username, password: PASSWORD } })).toBeOK();
}

/** Loads a page, and waits until the wasm has taken it over. */
export async function open(page: Page, path: string): Promise<void> {
  await page.goto(path);
  await expect(page.locator(".shell.interactive")).toBeAttached();
}

export async function becomeAdmin(page: Page, store: Store): Promise<void> {
  const name = newName();
  store.run("user", "add", name, "--admin");
  await signInDirectly(page, name);
}

export function heading(page: Page): Locator {
  return page.getByRole("heading", { level: 1 });
}

export function titles(page: Page): Locator {
  return page.locator(".film-grid .title");
}

export function button(page: Page, name: string): Locator {
  return page.getByRole("button", { name, exact: true });
}

export async function go(page: Page, section: string): Promise<void> {
  await page.getByRole("navigation", { name: "Menu" }).getByRole("link", { name: section }).click();
  await expect(heading(page)).toHaveText(section);
}

/** Opens a film as a shopper would, through the search box. */
export async function findFilm(page: Page, title: string): Promise<void> {
  await page.getByRole("combobox", { name: "Search" }).fill(title);
  await page.getByRole("option").filter({ has: page.getByText(title, { exact: true }) }).click();
  await expect(heading(page)).toHaveText(title);
}

export async function submitCredentials(page: Page, action: string, username: string, password = PASSWORD): Promise<void> {
  await expect(heading(page)).toHaveText(action);
  await page.getByLabel("Username").fill(username);
  await page.getByLabel("Password").fill(password);
  await button(page, action).click();
}

/** Does something that the page shows at once, and waits until the server has it too. */
export async function saved(page: Page, action: () => Promise<void>): Promise<void> {
  const reply = page.waitForResponse((response) => response.status() === 204);
  await action();
  await reply;
}

export async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).options({ preload: false, rules: { "target-size": { enabled: true } } }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const found = serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html ?? ""} ${nodes[0]?.failureSummary ?? ""}`);
  expect(found, page.url()).toEqual([]);
}
