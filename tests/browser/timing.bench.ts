// Prints rows for the benchmark's table. It times the store at REELGRAPH_URL as one of its shoppers.

import { expect, type Page, test } from "@playwright/test";

import { open, signInDirectly } from "./fixtures.ts";

const TRIES = 5;

function report(what: string, milliseconds: number[]): void {
  const median = milliseconds.toSorted((a, b) => a - b)[Math.floor(milliseconds.length / 2)] ?? NaN;
  console.log(`| ${what} | ${median.toFixed(0)} ms |`);
}

/** From a click until the frame that shows `awaited`. */
function afterClick(page: Page, link: string, awaited: string): Promise<number> {
  return page.evaluate(
    async ([link, awaited]) => {
      const started = performance.now();
      document.querySelector<HTMLElement>(link)?.click();
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(awaited));
      return performance.now() - started;
    },
    [link, awaited] as const,
  );
}

test("pages", async ({ browser }) => {
  const [painted, ready, toFilm, toHome]: [number[], number[], number[], number[]] = [[], [], [], []];
  const first = await browser.newPage();
  await signInDirectly(first, "shopper1");
  const storageState = await first.context().storageState();
  let shift = 0;
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const page = await browser.newPage({ storageState });
    await open(page, "/");
    ready.push(await page.evaluate(() => performance.now()));
    await expect.poll(() => page.evaluate(() => performance.getEntriesByType("paint").length)).toBe(2);
    painted.push(await page.evaluate(() => performance.getEntriesByName("first-contentful-paint")[0]?.startTime ?? NaN));
    await page.waitForLoadState("networkidle");
    shift = Math.max(
      shift,
      await page.evaluate(() => {
        const observer = new PerformanceObserver(() => undefined);
        observer.observe({ type: "layout-shift", buffered: true });
        return observer.takeRecords().reduce((sum, entry) => sum + (entry as unknown as { value: number }).value, 0);
      }),
    );
    toFilm.push(await afterClick(page, ".film-card a", ".film"));
    toHome.push(await afterClick(page, "a.brand", ".shelf .note"));
    await page.close();
  }
  report("Chromium, empty cache: the home page's first paint", painted);
  report("Chromium, empty cache: until it is interactive", ready);
  report("Chromium: a click on a film", toFilm);
  report("Chromium: a click back to the home page", toHome);
  console.log(`| Chromium: layout shift | ${shift.toFixed(3)} |`);
});
