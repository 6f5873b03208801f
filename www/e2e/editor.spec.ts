import { example, expect, test } from "./harness";

const BLOCKED = example("blocked-drain");

test("the first view has a finding and a picture, and one click fixes it", async ({ playground, page }) => {
  const { findings, pictures, editor } = playground;
  await playground.open();
  await expect(findings).toContainText("minAvailable: 70% of 3 pods rounds up to 3");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("minAvailable");
  await expect(pictures).toContainText("3 must stay");

  await playground.button("Fix: set maxUnavailable: 1").click();
  await expect(editor).toContainText("maxUnavailable: 1");
  await expect(findings).toContainText("0 findings");
  await expect(pictures).toContainText("Room for 1");

  await editor.press("ControlOrMeta+z");
  await expect(findings).toContainText("1 finding");
});

test("an underlined key explains itself and offers its fix", async ({ playground, page }) => {
  await playground.open("example=misspelt-field");
  await page.locator(".cm-lintRange-error").hover();
  const tooltip = page.locator(".cm-tooltip-lint");
  await expect(tooltip).toContainText("Unknown field maxunavailable");
  await tooltip.getByRole("button").click();
  await expect(playground.findings).toContainText("0 findings");
});

test("a finding leads to its key, also after wide characters on its line", async ({ playground, page }) => {
  await playground.open();
  const budget = "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a, annotations: {a: 🙂🙂}}";
  await playground.paste(`${"\n".repeat(200)}${budget}, spec: {minavailable: 1}}`);
  await playground.button("Line 201").click();
  await page.keyboard.type("minAvailable");
  await expect(playground.editor).toContainText("spec: {minAvailable: 1}}");
});

test("keys and values are completed", async ({ playground, page }) => {
  await playground.open();
  await playground.paste("apiVersion: policy/v1\nkind: PodDisruptionBudget\nspec:\n  ");
  await page.keyboard.type("unh");
  await page.getByRole("option", { name: "unhealthyPodEvictionPolicy" }).click();
  await page.keyboard.type("Alw");
  await page.getByRole("option", { name: "AlwaysAllow" }).click();
  await expect(playground.editor).toContainText("unhealthyPodEvictionPolicy: AlwaysAllow");
});

test("a syntax error keeps the last pictures, marked as stale", async ({ playground }) => {
  const { findings, pictures } = playground;
  await playground.open();
  await playground.paste(BLOCKED.replace(": 70%", ": [1"));
  await expect(findings).toContainText("This is not valid YAML");
  await expect(pictures).toContainText(/Stale.*3 must stay/);

  await playground.paste(BLOCKED.replace(": 70%", ": 1"));
  await expect(pictures).toContainText("2 may go");
  await expect(pictures).not.toContainText("Stale");
});

test("the pictures follow edits of a text that was never whole", async ({ playground }) => {
  await playground.open();
  await playground.openFile("broken.yaml", `${BLOCKED}---\na: [`);
  await expect(playground.pictures).toContainText(/Incomplete.*No room/);
  await playground.button("Fix:").click();
  await expect(playground.pictures).toContainText(/Incomplete.*Room for 1/);
});

test("a syntax error in the change keeps its rollout", async ({ playground }) => {
  await playground.open();
  await playground.tab("Rollout");
  await playground.tab("Change");
  await playground.paste("a: [");
  await expect(playground.pictures).toContainText(/Stale.*It replaces 3 of 3 pods/);
});

test("settings apply to the findings, and bad ones are named", async ({ playground }) => {
  await playground.open();
  await playground.tab("Settings");
  await playground.paste("rules: {budget-blocks-eviction: off}");
  await expect(playground.findings).toContainText("0 findings");
  await playground.paste("rules: {budget-blocks-evicton: off}");
  await expect(playground.findings).toContainText("did you mean budget-blocks-eviction?");
});

test("markup in a name stays text", async ({ playground, page }) => {
  const name = "<img src=x onerror=alert(1)>";
  const named = (text: string) => text.replace(/(name: )(web|zone-a)$/gm, `$1"${name}"`);
  await playground.open();
  await playground.paste([BLOCKED, example("empty-zone"), example("snapshot")].map(named).join("---\n"));
  await playground.tab("Change");
  await playground.paste(named(example("changes/blocked-drain")));
  await expect(playground.findings).toContainText(name);
  for (const view of ["Budgets", "Spreads", "Drain", "Rollout", "History", "Admission"]) {
    await playground.tab(view);
    await expect(playground.pictures).toContainText(name);
    await expect(page.locator("main img")).toHaveCount(0);
  }
});
