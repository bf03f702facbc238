// What goes wrong beside the straight path, done to any press that changes something.

import { expect, type Locator, type Page, type Route } from "@playwright/test";

const API = /\/api\/v1\//;

export const MISHAPS = ["a double tap", "a slow link", "a lost reply", "Back"] as const;
export type Mishap = (typeof MISHAPS)[number];

/** Follows a link within the app, so that Back stays within it too. */
export async function follow(page: Page, path: string): Promise<void> {
  await page.getByRole("main").evaluate((main, href) => {
    const link = main.appendChild(Object.assign(document.createElement("a"), { href }));
    link.click();
    link.remove();
  }, path);
  await expect(page).toHaveURL(path);
  await settled(page);
}

export async function settled(page: Page): Promise<void> {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  await expect(page.locator(".loaded[inert], .skeleton, [aria-busy=true]")).toHaveCount(0);
}

/** Holds back requests that match, until `page.unrouteAll`. */
export async function delay(page: Page, url: RegExp, milliseconds: number): Promise<void> {
  await page.route(url, async (route) => {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    await route.continue();
  });
}

/** Does `act`, with `mishap` befalling the first change that it sends. Returns once that is answered. */
export async function press(page: Page, mishap: Mishap, act: Locator | (() => Promise<unknown>)): Promise<void> {
  const befall = async (route: Route) => {
    if (mishap === "a lost reply") {
      await route.fetch();
      await route.abort();
      return;
    }
    if (mishap !== "a double tap") await new Promise((resolve) => setTimeout(resolve, mishap === "Back" ? 600 : 2000));
    await route.continue();
  };
  let isFirst = true;
  await page.route(API, async (route) => {
    const isStruck = isFirst && route.request().method() !== "GET";
    if (isStruck) isFirst = false;
    await (isStruck ? befall(route) : route.continue());
  });
  const isChange = (request: { method(): string }) => request.method() !== "GET";
  const [sent, answered] = [page.waitForRequest(isChange), page.waitForResponse((reply) => isChange(reply.request()))];
  if (typeof act === "function") await act();
  else await (mishap === "a double tap" ? act.dblclick({ delay: 100 }) : act.click());
  await sent;
  if (mishap === "Back") {
    const here = page.url();
    await page.goBack();
    await expect(page.getByRole("dialog")).toBeHidden();
    await page.goForward();
    await expect(page).toHaveURL(here);
  }
  await answered;
  await page.unrouteAll({ behavior: "wait" });
  await settled(page);
}
