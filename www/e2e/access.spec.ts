import { readdirSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { expect, ROOT, test } from "./harness";

const ONE_FOR_EACH_VIEW = [
  "quiet-night",
  "overflowing-spread",
  "snapshot",
  "two-zone-control-plane",
  "stuck-rollback",
  "misspelt-field",
];
const SCREENS = [
  { colorScheme: "light", viewport: { width: 1360, height: 820 } },
  { colorScheme: "dark", viewport: { width: 360, height: 740 } },
] as const;

for (const screen of SCREENS) {
  test.describe(`${screen.colorScheme}, ${screen.viewport.width} pixels wide`, () => {
    test.use(screen);

    test("each view fits, and axe-core finds nothing serious in it", async ({ playground, page }) => {
      await playground.open();
      await page.evaluate(axe.source);
      for (const id of ONE_FOR_EACH_VIEW) {
        await playground.choose(id);
        const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
        const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
        expect(serious.flatMap(({ id: rule, nodes }) => nodes.map(({ html }) => `${id}: ${rule}: ${html}`))).toEqual(
          [],
        );
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(screen.viewport.width);
      }
    });
  });
}

test("each example in the repository is offered, with a finding and a picture", async ({ playground, page }) => {
  await playground.open();
  for (const file of readdirSync(join(ROOT, "examples")).filter((name) => name.endsWith(".yaml"))) {
    await playground.choose(file.replace(".yaml", ""));
    await expect(page.locator(".finding").first()).toBeVisible();
  }
});

test("the keyboard leaves the editor, and reaches fixes, views and pods", async ({ playground, page }) => {
  await playground.open();
  await playground.editor.focus();
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "Enter");
  await expect(playground.pictures).toContainText("Room for 1");

  await page.getByRole("tab", { name: "Budgets" }).focus();
  await press("ArrowLeft");
  await expect(page.getByRole("tab", { name: "Admission", selected: true })).toBeFocused();
  await press("Home");
  await expect(playground.button("web-#1")).toBeVisible();
  await press("Tab", "Enter");
  await expect(playground.pictures).toContainText("the eviction of web-#1 is granted");
});

test("the theme can be switched, and stays so", async ({ playground, page }) => {
  await playground.open();
  await playground.button("light and dark").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(15, 21, 26)");
});
