import { expect } from "@playwright/test";

import { button, csv, expectAccessible, newName, open, submitCredentials, test, titles } from "./fixtures.ts";

test("a shopper previews a history, picks a film, imports it and undoes that", async ({ page }) => {
  await open(page, "/register");
  await submitCredentials(page, "Create an account", newName());
  await expect(page).not.toHaveURL(/register/);
  await open(page, "/ratings");
  await page.getByRole("link", { name: "Import from Letterboxd or IMDb" }).click();
  const rows = "Name,Year,Rating\nAlien,1979,4.5\nJaws,,3\n<b>Nowhere</b>,1999,5\nHeat,1995,lots\n";
  await page.getByLabel("Your file").setInputFiles(csv("ratings.csv", rows));
  await expect(page.locator("summary")).toHaveText([
    "Which film is it? (1)",
    "Matched (1)",
    "Not in this store (1)",
    "Could not be read (1)",
  ]);
  await page.getByText("Not in this store").click();
  await expect(page.getByText("<b>Nowhere</b> (1999)")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Jaws · ★ 3").selectOption({ label: "Jaws (1975) · Steven Spielberg" });
  await button(page, "Import").click();
  await expect(page.getByText("Imported: 2 rated")).toBeVisible();
  await open(page, "/ratings");
  await expect(titles(page)).toHaveCount(2);

  await open(page, "/import");
  await button(page, "Undo").click();
  await expect(page.getByText("The import is undone.")).toBeVisible();
  await open(page, "/ratings");
  await expect(titles(page)).toHaveCount(0);
});
