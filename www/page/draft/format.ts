// The stored form of links and drafts, as docs/playground.md describes it. Every later release must read each version.

export const PANES = ["manifests", "change", "settings"] as const;
export const VIEWS = ["budgets", "spreads", "drain", "rollout", "history", "admission"] as const;
export type Pane = (typeof PANES)[number];
export type View = (typeof VIEWS)[number];
export type Draft = Record<Pane, string> & { view: View };

export const VERSION = 1;
const LONGEST_LINK = 100_000;
const LARGEST_CONTENT = 4 << 20;

const DAMAGED = "it is damaged, perhaps cut short on its way";
const TOO_LARGE = "it is too large";

/** Checks what a link or the browser's storage held. Unknown keys are ignored, and so is an unknown view. */
export function readDraft(version: unknown, content: unknown): Draft {
  requireKnown(version);
  const { manifests, change = "", settings = "", view } = Object(content) as Record<string, unknown>;
  if (typeof manifests !== "string" || typeof change !== "string" || typeof settings !== "string") {
    throw new Error(DAMAGED);
  }
  return { manifests, change, settings, view: VIEWS.find((known) => known === view) ?? "budgets" };
}

function requireKnown(version: unknown) {
  if (version !== VERSION) throw new Error("it was made by another release of leeway, probably a newer one");
}

export async function toFragment(draft: Draft): Promise<string> {
  const content = new Blob([JSON.stringify(draft)]);
  if (content.size > LARGEST_CONTENT) throw new Error(TOO_LARGE);
  const packed = await new Response(content.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const fragment = `v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (fragment.length > LONGEST_LINK) throw new Error(TOO_LARGE);
  return fragment;
}

export async function fromFragment(fragment: string): Promise<Draft> {
  if (fragment.length > LONGEST_LINK) throw new Error(TOO_LARGE);
  const [, version, base64] = /^v(\d+)\.(.*)$/.exec(fragment) ?? [];
  if (base64 === undefined) throw new Error(DAMAGED);
  requireKnown(Number(version));

  // A small link can unpack to a hundred megabytes, so it is measured as it grows.
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > LARGEST_CONTENT) output.error();
      else output.enqueue(chunk);
    },
  });
  try {
    const packed = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    const content = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    return readDraft(Number(version), await new Response(content).json());
  } catch {
    throw new Error(size > LARGEST_CONTENT ? TOO_LARGE : DAMAGED);
  }
}
