import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";
import { Prose } from "./Prose";

export const TONES = { good: "check", bad: "error", warn: "warning", info: "note" } as const;
export type Tone = keyof typeof TONES;

interface Props {
  tone: Tone;
  title?: string;
  /** Nothing is drawn without a title or a text. */
  text?: string;
  children?: ComponentChildren;
}

export function Callout({ tone, title, text, children }: Props) {
  if (!title && !text) return null;
  return (
    <div class={`callout ${tone}`}>
      <Icon name={TONES[tone]} />
      <div>
        {title && <strong>{title}</strong>}
        {text && (
          <p>
            <Prose text={text} />
          </p>
        )}
        {children}
      </div>
    </div>
  );
}
