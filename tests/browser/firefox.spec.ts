// Playwright drives only its own build of Firefox. Puppeteer drives any, over WebDriver BiDi.

import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";

import { findProgram, PASSWORD, Store } from "./store.ts";

test("in Firefox, a shopper registers, rates, buys, asks why and goes back", async () => {
  const executablePath = process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");
  const [store, browser] = await Promise.all([Store.serveOwn(), puppeteer.launch({ browser: "firefox", executablePath })]);
  try {
    const page = await browser.newPage();
    const complaints: unknown[] = [];
    page.on("pageerror", (error) => complaints.push(error));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    const click = (selector: string) => page.locator(selector).click();
    const shows = (selector: string, text: string) =>
      expect.poll(() => page.$$eval(selector, (all) => all.map((one) => one.textContent).join())).toContain(text);

    await page.setViewport({ width: 1280, height: 800 });
    await page.goto(`${store.url}/register`);
    await page.waitForSelector(".shell.interactive");
    await page.type("#username", "fox");
    await page.type("#password", PASSWORD);
    await click("main .primary");
    await shows(".account-link", "fox");
    await store.fund("fox");

    await page.type(".search input", "Harbour 23");
    await shows("[role=option]:first-child", "Harbour 23");
    await click("[role=option]");
    await shows("h1", "Harbour 23");
    await click("[aria-label='4.5 out of 5']");
    await click("button::-p-text(Buy for)");
    await click("button::-p-text(Pay)");
    await shows(".story .buttons", "Watch");
    await shows(".account-link", "$47.00");

    await click(".side [href='/for-you']");
    await shows(".note", "You liked Harbour 23, also directed by Director 5");
    await click("button::-p-text(Why this?)");
    await shows("dialog[open]", "Director 5");
    await page.evaluate(() => {
      history.back();
    });
    await shows("h1", "Harbour 23");
    expect(await page.$("dialog[open]")).toBeNull();
    expect(complaints).toEqual([]);
  } finally {
    await browser.close();
    await store.close();
  }
});
