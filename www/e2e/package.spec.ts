// The packed package, installed outside the checkout and used as its users would.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { example, expect, ROOT, serve, test } from "./harness";

test.describe.configure({ mode: "default" });

let folder: string;
const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd: folder, encoding: "utf8", maxBuffer: Infinity });

/** Compiles a file with the package's types, and returns the compiler's complaints. */
function compile(file: string) {
  const options = ["--strict", "--module", "nodenext", "--target", "esnext", file];
  const { status, stdout } = spawnSync(join(ROOT, "www/node_modules/.bin/tsc"), options, {
    cwd: folder,
    encoding: "utf8",
  });
  return { status, stdout };
}

test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "leeway-package-"));
  cpSync(join(import.meta.dirname, "consumer"), folder, { recursive: true });
  cpSync(join(ROOT, "examples"), join(folder, "examples"), { recursive: true });
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  const packed = readdirSync(join(ROOT, "dist")).find((name) => name.endsWith(".tgz")) ?? "run `make dist-npm` first";
  run("npm", "install", "--offline", "--no-audit", "--no-fund", join(ROOT, "dist", packed));
  writeFileSync(
    join(folder, "check.ts"),
    `import init, { Cluster, type Finding } from "kube-leeway";
    await init();
    const cluster = new Cluster(${JSON.stringify(example("blocked-drain"))});
    const findings: Finding[] = cluster.check({ settings: { failOn: "warning" } }).findings;
    // @ts-expect-error A size is a number.
    const mistake = () => cluster.spreads({ replicas: "3" });
    console.log(findings.map(({ rule, line }) => rule + ":" + line).join());`,
  );
  expect(compile("check.ts")).toEqual({ status: 0, stdout: "" });
});

test.afterAll(() => rmSync(folder, { recursive: true }));

test("it checks a manifest from Node.js", () => {
  expect(run("node", "check.js")).toBe("budget-blocks-eviction:8\n");
});

test("it checks a manifest from a page", async ({ page }) => {
  await serve(folder, async (url) => {
    const logged = page.waitForEvent("console", (message) => message.type() === "log");
    await page.goto(url);
    expect((await logged).text()).toBe("budget-blocks-eviction:8");
  });
});

test("its types say what real answers hold, no less and no more", () => {
  const answers: [call: string, answer: unknown][] = JSON.parse(run("node", "answers.js"));
  const declared = readFileSync(join(folder, "node_modules/kube-leeway/leeway.d.ts"), "utf8");

  // The compiler refuses a literal that lacks a field of its type, has one too many, or has one of another type.
  const literals = answers.map(([call, answer]) => `(${JSON.stringify(answer)}) satisfies ReturnType<typeof ${call}>;`);
  const prelude = 'import * as leeway from "kube-leeway"; declare const cluster: leeway.Cluster;';
  writeFileSync(join(folder, "literals.ts"), [prelude, ...new Set(literals)].join("\n"));
  expect(compile("literals.ts")).toEqual({ status: 0, stdout: "" });

  // That leaves calls that were never made, and optional fields and variants that no answer has.
  const called = new Set(answers.map(([call]) => call.replace(/.*\./, "")));
  const calls = [...declared.matchAll(/^(?:export function| {3}) (\w+)\(.*\): (?!void|InitOutput)/gm)].map(
    ([, name]) => name,
  );
  expect([...called].toSorted()).toEqual(calls.toSorted());

  const types = readFileSync(join(ROOT, "www/src/types.d.ts"), "utf8").split("// What calls answer.")[1] ?? "";
  const words = types.replace(/\/\*\*.*/g, "").match(/\w+(?=\?:)|(?<=")\w+(?=")/g) ?? [];
  const seen = JSON.stringify(answers);
  expect(words.length).toBeGreaterThan(20);
  expect(words.filter((word) => !seen.includes(`"${word}"`))).toEqual([]);
});
