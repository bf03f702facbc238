// Runs an action once with each mishap.

import { expect, type Locator, type Page } from "@playwright/test";

import { becomeAdmin, open, test } from "./fixtures.ts";
import { follow, type Mishap, MISHAPS, press } from "./mishaps.ts";
import type { Store } from "./store.ts";

export interface Film {
  id: string;
  title: string;
  year: number;
}

export interface Round {
  page: Page;
  store: Store;
  /** The name of a shopper who is new to this test. */
  shopper: string;
  mishap: Mishap;
  expectedFailures: string[];
  /** From 1 to 4. */
  count: number;
  /** Another in each round. */
  film: Film;
  /** Goes to `path` from another page. */
  visit: (path: string) => Promise<void>;
  press: (act: Locator | (() => Promise<unknown>)) => Promise<void>;
  /** Asks the API, behind the page's back. */
  api: <T>(path: string, method?: string, data?: object) => Promise<T>;
  total: (path: string) => Promise<number>;
}

export function action(who: "shopper" | "admin", name: string, play: (round: Round) => Promise<void>): void {
  test(`${name}, whatever befalls the press`, async ({ page, store, shopper, expectedFailures }) => {
    expectedFailures.push("ERR_FAILED");
    page.on("dialog", (dialog) => void dialog.accept());
    if (who === "admin") await becomeAdmin(page, store);
    await open(page, who === "admin" ? "/admin/changes" : "/orders");
    const api = async <T>(path: string, method = "GET", data?: object) => {
      const reply = await page.request.fetch(`/api/v1${path}`, { method, data });
      await expect(reply).toBeOK();
      return (reply.status() === 204 ? null : await reply.json()) as T;
    };
    const total = async (path: string) => (await api<{ total: number }>(path)).total;
    const visit = async (path: string) => {
      await follow(page, "/search?q=zzz");
      await follow(page, path);
    };
    const { items } = await api<{ items: Film[] }>("/films?sort=oldest");
    for (const [index, mishap] of MISHAPS.entries()) {
      const film = items[index] ?? { id: "", title: "", year: 0 };
      const round = { page, store, shopper, mishap, expectedFailures, count: index + 1, film, visit, api, total };
      await test.step(mishap, () => play({ ...round, press: (act) => press(page, mishap, act) }));
    }
  });
}
