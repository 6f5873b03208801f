import type { ObjectName } from "#leeway";
import type { ComponentChildren } from "preact";
import { fullName } from "../words";
import { type Tone, TONES } from "./Callout";
import { Icon } from "./Icon";
import { Prose } from "./Prose";

interface Props {
  of: ObjectName;
  verdict?: [Tone, string];
  children: ComponentChildren;
}

export function Card({ of, verdict, children }: Props) {
  return (
    <article class="card" aria-label={fullName(of)}>
      <div class="heading">
        <h2>
          <small>{of.kind}</small> <span class="muted">{of.namespace}/</span>
          {of.name}
        </h2>
        {verdict && (
          <span class={`pill ${verdict[0]}`}>
            <Icon name={TONES[verdict[0]]} />
            {verdict[1]}
          </span>
        )}
      </div>
      {children}
    </article>
  );
}

/** What a view says when it has nothing to draw. */
export function Empty({ title, text, children }: { title: string; text: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p class="muted">
        <Prose text={text} />
      </p>
      {children}
    </div>
  );
}

export function Assumptions({ of }: { of: string[] }) {
  return of.length ? (
    <p class="footnote">
      <Prose text={`Assumed: ${of.join("; ")}.`} />
    </p>
  ) : null;
}
