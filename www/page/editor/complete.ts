import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { ask } from "../engine/client";

/** How much text on each side of the cursor the engine is shown. */
const REACH = 50_000;

export async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  const word = context.matchBefore(/\w+/);
  if (!word && !explicit) return null;
  const before = state.sliceDoc(Math.max(pos - REACH, 0), pos);
  const found = await ask("completions", before, state.sliceDoc(pos, pos + REACH));
  // A key that is being mended has its colon already.
  const hasRest = state.doc.lineAt(pos).to > pos;
  const options = found.map(({ label, takes, insert }) => ({
    label,
    detail: takes ?? undefined,
    apply: hasRest ? label : insert,
  }));
  return { from: word?.from ?? pos, options, validFor: /^\w*$/ };
}
