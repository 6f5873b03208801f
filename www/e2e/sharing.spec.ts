import { readFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { example, expect, test } from "./harness";

const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").trim();
const fragmentOf = (content: unknown) => `v1.${deflateSync(JSON.stringify(content)).toString("base64url")}`;

const OWN = example("blocked-drain").replace("replicas: 3", "replicas: 7");
const SECRET = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {password: hunter2}\n";

/** The browser's stored draft, after putting `draft` in its place if one is given. */
function stored(page: Page, draft?: unknown): Promise<unknown> {
  return page.evaluate(
    (given) =>
      new Promise((resolve) => {
        const opening = indexedDB.open("leeway");
        opening.onsuccess = () => {
          const transaction = opening.result.transaction("drafts", "readwrite");
          if (given) transaction.objectStore("drafts").put(given, "draft");
          const reading = transaction.objectStore("drafts").get("draft");
          transaction.oncomplete = () => resolve(reading.result);
        };
      }),
    draft,
  );
}

const hasStored = (page: Page, text: string) =>
  expect.poll(async () => JSON.stringify((await stored(page)) ?? "")).toContain(text);

test("a link reopens the text and the view elsewhere, without Secrets", async ({ playground, page, browser }) => {
  await playground.open();
  await playground.paste(OWN + SECRET);
  await playground.tab("Drain");
  await playground.button("Share").click();
  await expect(playground.notice).toContainText(/The link is copied.*1 Secret/);
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const content = inflateSync(Buffer.from(link.split("#v1.")[1] ?? "", "base64url")).toString();
  expect(JSON.parse(content).manifests).toBe(`${OWN}---\n# A Secret was left out here.\n`);

  const colleague = await browser.newPage();
  await colleague.goto(link);
  await expect(colleague.getByRole("tabpanel", { name: "Drain" })).toContainText(/The drain ends.*× 7/);
  await colleague.close();
});

test("the draft survives a reload and a look at an example, without Secrets", async ({ playground, page }) => {
  await playground.open();
  await playground.paste(OWN + SECRET);
  await hasStored(page, "replicas: 7");
  expect(JSON.stringify(await stored(page))).not.toContain("hunter2");
  await page.reload();
  await expect(playground.pictures).toContainText("5 must stay");

  await page.getByRole("combobox", { name: "Example" }).selectOption("Three zones, one empty");
  await expect(playground.pictures).toContainText("zone-c");
  await page.getByRole("combobox", { name: "Example" }).selectOption("Your draft");
  await expect(playground.pictures).toContainText("5 must stay");
});

test("edits made during a slow check are kept when an example is opened", async ({ playground, page }) => {
  await playground.open();
  const worker = await page.evaluateHandle(() => {
    const { postMessage } = Worker.prototype;
    const held: (() => void)[] = [];
    Worker.prototype.postMessage = function (message: unknown) {
      held.push(() => postMessage.call(this, message));
    };
    return {
      resume() {
        Worker.prototype.postMessage = postMessage;
        for (const post of held) post();
      },
    };
  });
  await playground.paste("# The first edit");
  await playground.paste(OWN);
  await page.getByRole("combobox", { name: "Example" }).selectOption("example=empty-zone");
  // A read of the store outlasts the page's own, after which it could open the example.
  await stored(page);
  await worker.evaluate(({ resume }) => resume());
  await expect(playground.pictures).toContainText("zone-c");
  await hasStored(page, "replicas: 7");
});

test("a link that is slow to unpack does not replace what was opened after it", async ({ playground, page }) => {
  await playground.open();
  const unpacking = await page.evaluateHandle(() => {
    let resume = () => {};
    const resumed = new Promise<void>((resolve) => (resume = resolve));
    const { json } = Response.prototype;
    const started = new Promise<void>((resolve) => {
      Response.prototype.json = async function () {
        const content: unknown = await json.call(this);
        resolve();
        await resumed;
        return content;
      };
    });
    return { started, resume };
  });
  await page.goto(`${playground.url}#${fixture("v1-link.txt")}`);
  await unpacking.evaluate(({ started }) => started);
  await playground.choose("empty-zone");
  await unpacking.evaluate(({ resume }) => resume());
  await expect(page.getByRole("combobox", { name: "Example" })).toHaveValue("example=empty-zone");
});

test("a damaged, oversized or newer link gets a message, and leaves the draft alone", async ({ playground, page }) => {
  await playground.open();
  await playground.paste(OWN);
  await hasStored(page, "replicas: 7");
  const good = fixture("v1-link.txt");
  const links = [
    [good.slice(0, -9), "damaged"],
    [`${good.slice(0, 99)}AAAA${good.slice(103)}`, "damaged"],
    ["v1.%%%", "damaged"],
    [fragmentOf({ manifests: 7 }), "damaged"],
    [`v1.${"A".repeat(200_000)}`, "too large"],
    [fragmentOf({ manifests: " ".repeat(50 << 20) }), "too large"],
    [good.replace("v1", "v2"), "newer"],
  ] as const;
  for (const [fragment, cause] of links) {
    await playground.open(fragment);
    await expect(playground.notice).toContainText(cause);
    await expect(playground.editor).toContainText("replicas: 7");
  }
});

test("text that no link can hold gets a message", async ({ playground }) => {
  await playground.open();
  await playground.paste(Array.from({ length: 6000 }, () => `# ${crypto.randomUUID()}\n`).join(""));
  await playground.button("Share").click();
  await expect(playground.notice).toContainText("No link can hold this: it is too large");
});

// These two files stand for what users have stored. Never change them: add those of the next version.
test("a link and a draft of version 1 open", async ({ playground, page }) => {
  const expectTheFixture = async () => {
    await expect(playground.editor).toContainText("# Grüße 🙂");
    await expect(playground.findings).toContainText(/Note.*budget-blocks-eviction/);
    await expect(playground.pictures).toContainText("It replaces 2 of 2 pods");
  };
  await playground.open(fixture("v1-link.txt"));
  await expectTheFixture();
  await stored(page, JSON.parse(fixture("v1-draft.json")));
  await playground.open();
  await expectTheFixture();
});
