import type { DiffLine } from "#leeway";
import { useState } from "preact/hooks";
import { copy } from "../clipboard";

const SIGNS = { same: " ", removed: "-", added: "+" };

export function Diff({ title, lines }: { title: string; lines: DiffLine[] }) {
  return (
    <figure class="code">
      <figcaption>{title}</figcaption>
      <pre tabIndex={0}>
        {lines.map(({ change, text }, index) => (
          <span key={index} class={change}>{`${SIGNS[change]} ${text}\n`}</span>
        ))}
        {lines.length === 0 && <span class="same">No difference</span>}
      </pre>
    </figure>
  );
}

export function Copyable({ title, text }: { title: string; text: string }) {
  const [last, setLast] = useState<{ text: string; copied: boolean }>();
  return (
    <figure class="code">
      <figcaption>
        {title}
        <button aria-live="polite" onClick={async () => setLast({ text, copied: await copy(text) })}>
          {last?.text !== text ? "Copy" : last.copied ? "Copied" : "Select it to copy"}
        </button>
      </figcaption>
      <pre tabIndex={0}>
        <span>{text}</span>
      </pre>
    </figure>
  );
}
