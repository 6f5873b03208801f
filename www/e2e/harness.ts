// Every test gets the built site from a plain static host, under a sub-path, and fails on any complaint of the browser.
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };
export const ROOT = join(import.meta.dirname, "../..");
export const example = (name: string) => readFileSync(join(ROOT, `examples/${name}.yaml`), "utf8");

const SUB_PATH = "/some/where/";
const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Serves a folder for as long as `visit` runs. */
export async function serve(folder: string, visit: (url: string) => Promise<void>) {
  const server = createServer(async ({ url = "" }, response) => {
    const path = new URL(url, "http://127.0.0.1").pathname;
    const file = join(folder, path.slice(SUB_PATH.length) || "index.html");
    const body = path.startsWith(SUB_PATH) ? await readFile(file).catch(() => undefined) : undefined;
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "text/plain" }).end(body);
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  try {
    await visit(`http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`);
  } finally {
    server.close().closeAllConnections();
  }
}

export class Playground {
  readonly findings: Locator;
  readonly pictures: Locator;
  readonly notice: Locator;
  /** The pane that is in front. */
  readonly editor: Locator;

  constructor(
    readonly page: Page,
    readonly url: string,
  ) {
    this.findings = page.locator(".findings");
    this.pictures = page.getByRole("region", { name: "Pictures" }).getByRole("tabpanel");
    this.notice = page.locator(".notice");
    this.editor = page.getByRole("textbox");
  }

  /** Loads the page afresh. */
  async open(fragment = "") {
    await this.page.goto("about:blank");
    await this.page.goto(`${this.url}#${fragment}`);
    await expect(this.findings).toContainText("checked in");
  }

  /** Picks an example from the list, and waits for its picture. */
  async choose(id: string) {
    await this.page.getByRole("combobox", { name: "Example" }).selectOption(`example=${id}`);
    await expect(this.page.locator(".story")).toHaveText(example(id).replace(/^# |`|\n[^]*/g, ""));
    await expect(this.pictures.locator(".pill, .callout").first()).toBeVisible();
  }

  tab(name: string) {
    return this.page.getByRole("tab", { name }).click();
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name });
  }

  /** Pastes over the pane that is in front. */
  async paste(text: string) {
    await this.editor.press("ControlOrMeta+a");
    await this.editor.evaluate((editor, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
  }

  openFile(name: string, content: string | Buffer) {
    return this.page.locator("[type=file]").setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });
  }

  async drop(files: Record<string, string | Buffer>) {
    const encoded = Object.entries(files).map(([name, bytes]) => ({ name, bytes: [...Buffer.from(bytes)] }));
    const dataTransfer = await this.page.evaluateHandle((dropped) => {
      const transfer = new DataTransfer();
      for (const { name, bytes } of dropped) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, encoded);
    await this.editor.dispatchEvent("drop", { dataTransfer });
  }
}

export const test = base.extend<{ playground: Playground }>({
  playground: ({ page, context }, visit) =>
    serve(join(ROOT, "dist/www"), async (url) => {
      const complaints: string[] = [];
      context.on("console", (message) => complaints.push(message.text()));
      context.on("weberror", (error) => complaints.push(error.error().message));
      context.on("request", (request) => request.url().startsWith(url) || complaints.push(request.url()));
      await visit(new Playground(page, url));
      expect(complaints).toEqual([]);
    }),
});
