import { example, expect, test } from "./harness";

const CLEAN = example("blocked-drain");
const selector = { matchLabels: { app: "web" } };
const metadata = { name: "web", namespace: "shop" };
const OBJECTS = [
  { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata, spec: { minAvailable: "70%", selector } },
  {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata,
    spec: { replicas: 3, selector, template: { metadata: { labels: { app: "web" } } } },
  },
];
const LINES = OBJECTS.map((object) => JSON.stringify(object));
const utf16 = (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");

const FORMS = {
  "a byte order mark": { "a.yaml": `\ufeff${CLEAN}` },
  CRLF: { "a.yaml": CLEAN.replaceAll("\n", "\r\n") },
  "PowerShell's UTF-16": { "a.yaml": utf16(CLEAN) },
  "big-endian UTF-16": { "a.yaml": utf16(CLEAN).swap16() },
  "empty documents": { "a.yaml": `---\n# nothing\n---\n${CLEAN}---\n...\n` },
  "anchors and merge keys": {
    "a.yaml": CLEAN.replace(/(replicas: 3[^]*?matchLabels:)([^]*labels:\n +)app: web/, "$1 &app$2<<: *app"),
  },
  "flow style": {
    "a.yaml": LINES.join("\n---\n")
      .replace(/"([\w/]+)"/g, " $1")
      .replaceAll(":", ": "),
  },
  "JSON Lines": { "a.jsonl": LINES.join("\n") },
  "a JSON List in UTF-16": {
    "a.json": utf16(JSON.stringify({ apiVersion: "v1", items: OBJECTS, kind: "List" }, null, 2)),
  },
  "several files": { "a.json": `\ufeff${LINES[0]}`, "b.json": utf16(`${LINES[1]}`), "values.yaml": "image: web" },
};

test("each form of a dropped file gives the clean file's finding, and takes its fix", async ({ playground, page }) => {
  await playground.open("example=empty-zone");
  for (const [form, files] of Object.entries(FORMS)) {
    await test.step(form, async () => {
      await playground.drop(files);
      await expect(playground.findings).toContainText(/1 finding2 objects.*70% of 3 pods rounds up to 3/);
      await expect(page.locator(".cm-lintRange-error")).toHaveText(/^"?minAvailable"?$/);
      await playground.button("Fix:").click();
      await expect(playground.findings).toContainText("0 findings");
    });
  }
});

test("a file that is not text is refused, and leaves the editor alone", async ({ playground }) => {
  await playground.open();
  await playground.drop({ "chart.tgz": Buffer.from([0x1f, 0x8b, 8, 0]) });
  await expect(playground.notice).toContainText(/chart\.tgz.*not text/);
  await playground.openFile("latin.yaml", Buffer.from("a: b\nc: é", "latin1"));
  await expect(playground.notice).toContainText("line 2, column 4: this line is not UTF-8");
  await expect(playground.editor).toContainText("minAvailable: 70%");
});

test("what cannot be read is named, and hides no other finding", async ({ playground }) => {
  const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join("\n");
  const broken = {
    "template that has not been rendered": 'apiVersion: v1\nmetadata:\n{{- include "labels" . }}\nkind: Pod',
    "aliases of this document expand": `a0: &a0 x\n${bomb}`,
    "levels deep": `a: ${"[".repeat(10_000)}`,
    "ends in the middle": `{"apiVersion": "v1", "items": [{"kind": "Po`,
    "did you mean PodDisruptionBudget": "apiVersion: policy/v1\nkind: PodDisruptionBudgte\nmetadata: {name: a}",
  };
  await playground.open();
  for (const [cause, text] of Object.entries(broken)) {
    await playground.openFile("broken.yaml", `${CLEAN}---\n${text}`);
    await expect(playground.findings).toContainText(cause, { ignoreCase: true });
    await expect(playground.findings).toContainText("budget-blocks-eviction");
    await expect(playground.pictures).toContainText(/Incomplete.*3 must stay/);
  }
  await playground.openFile("empty.yaml", "");
  await expect(playground.findings).toContainText("no Kubernetes objects");
});

test("many pods are drawn as counts", async ({ playground, page }) => {
  await playground.open();
  await playground.paste(
    [CLEAN, example("empty-zone")].join("---\n").replaceAll("replicas: 3", "replicas: 2147483647"),
  );
  const counts = { Budgets: "× 1,503,238,553", Spreads: "× 730,144,440", Drain: "× 2,147,483,647" };
  for (const [view, count] of Object.entries(counts)) {
    await playground.tab(view);
    await expect(playground.pictures).toContainText(count);
    expect(await page.locator(".pod").count()).toBeLessThan(10);
  }
});
