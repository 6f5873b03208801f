// Prints rows of a Markdown table. It judges nothing, since times depend on the machine.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type * as Leeway from "#leeway";
import { example, expect, ROOT, serve, test } from "../e2e/harness";
import { timeCalls } from "./calls";

test.describe.configure({ mode: "default" });

const generate = (...args: (string | number)[]) =>
  execFileSync(join(ROOT, "benches/generate"), [...args.map(String), "--seed", process.env.SEED ?? "1"], {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
const lines: string[] = [];
const row = (...cells: string[]) => lines.push(`| ${cells.join(" | ")} |`);
const table = (...titles: string[]) => lines.push("", `| ${titles.join(" | ")} |`, `|${"---|".repeat(titles.length)}`);
const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? NaN;
const ms = (time: number) => `${time.toFixed(time < 10 ? 2 : 0)} ms`;
const megabytes = (text: string) => `${(text.length / 1e6).toFixed(1)} MB`;

test.afterAll(() => console.log(`\n${lines.join("\n")}`));

test("the first load", async ({ playground, context }) => {
  const files = new Set<string>();
  context.on("request", (request) => files.add(request.url().slice(playground.url.length) || "index.html"));
  await playground.open();
  const bytes = [...files].reduce((sum, file) => sum + gzipSync(readFileSync(join(ROOT, "dist/www", file))).length, 0);
  table("In Chromium", "Measured", "Target");
  row(`The first load, ${files.size} files, gzipped`, `${Math.round(bytes / 1000)} KB`, "under 900 KB");
});

test("an edit of 500 lines", async ({ playground, page }) => {
  // Each check reports how long the worker took over it.
  await page.addInitScript(() => {
    const times: number[] = [];
    Object.assign(window, { times });
    window.Worker = class extends Worker {
      constructor(url: string | URL, options?: WorkerOptions) {
        super(url, options);
        this.addEventListener(
          "message",
          ({ data }) => data.answer?.milliseconds && times.push(data.answer.milliseconds),
        );
      }
    };
  });
  await playground.open();
  let text = example("blocked-drain");
  for (const document of generate("repo", 20).split(/^---\n/m))
    if (text.split("\n").length < 500) text += `---\n${document}`;
  await playground.paste(`${text}# `);
  for (let edits = 0; edits < 50; edits++) {
    const before = await page.evaluate<number>("times.length");
    await page.keyboard.press("a");
    await expect.poll(() => page.evaluate("times.length")).toBeGreaterThan(before);
  }
  const times = await page.evaluate<number[]>("times.slice(-50)");
  row(
    `Reading and checking ${text.split("\n").length} lines after a key`,
    `median ${ms(quantile(times, 0.5))}, 9 in 10 within ${ms(quantile(times, 0.9))}`,
    "under 16 ms",
  );
});

test("typing in a snapshot of 10 MB", async ({ playground, page, browser }) => {
  const snapshot = generate("cluster", 390);
  await playground.open();
  await playground.openFile("snapshot.json", snapshot);
  await expect(playground.findings).toContainText(/\d{3} objects checked/);
  const checked = /checked in (.*? ms)/.exec(await playground.findings.innerText())?.[1];
  row(`Reading and checking a snapshot of ${megabytes(snapshot)}, in the worker`, `${checked}`, "");

  await playground.editor.focus();
  await page.evaluate(() => {
    const delays: number[] = [];
    Object.assign(window, { delays });
    addEventListener("keydown", ({ timeStamp }) =>
      requestAnimationFrame(() => delays.push(performance.now() - timeStamp)),
    );
  });
  await browser.startTracing(page, { categories: ["toplevel"] });
  await page.keyboard.type(" ".repeat(100), { delay: 50 });
  await expect(playground.findings).toContainText("checked in");
  const tasks = mainThreadTasks(await browser.stopTracing());
  const delays = await page.evaluate<number[]>("delays");
  const measured = `median ${ms(quantile(delays, 0.5))}, slowest ${ms(quantile(delays, 1))}`;
  row(`From a key to its frame while that is checked, ${delays.length} keys`, measured, "never blocked");
  row("The page's longest task meanwhile, in CPU time", ms(quantile(tasks, 1)), "under 50 ms");
});

/** The CPU time of each task of the page's own thread, in milliseconds. */
function mainThreadTasks(trace: Buffer): number[] {
  type Event = { pid: number; tid: number; tdur?: number; args?: { name?: string } };
  const events: Event[] = JSON.parse(trace.toString()).traceEvents;
  const thread = ({ pid, tid }: Event) => `${pid}/${tid}`;
  const main = new Set(events.filter(({ args }) => args?.name === "CrRendererMain").map(thread));
  return events.filter((event) => main.has(thread(event))).map(({ tdur = 0 }) => tdur / 1000);
}

test("every call, at one size and at ten times that", async ({ page }) => {
  await serve(join(ROOT, "www"), async (url) => {
    await page.goto(`${url}package.json`);
    const measure = async (scale: number) => {
      const texts = {
        snapshot: generate("cluster", 300 * scale),
        repo: generate("repo", 100 * scale),
        extra: example("snapshot"),
      };
      const leeway = await page.evaluateHandle<typeof Leeway, string>(
        (module) => import(module),
        `${url}pkg/leeway.js`,
      );
      return { ...texts, times: await leeway.evaluate(timeCalls, texts) };
    };
    const [small, large] = [await measure(1), await measure(10)];
    const inputs = ({ snapshot, repo }: typeof small) =>
      `Snapshot of ${megabytes(snapshot)}, manifests of ${megabytes(repo)}`;
    table("Call", inputs(small), inputs(large), "Growth");
    for (const [call, time] of Object.entries(small.times)) {
      const later = large.times[call] ?? NaN;
      row(call, ms(time), ms(later), `${(later / time).toFixed(1)}×`);
    }
  });
});
