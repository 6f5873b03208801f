import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { figure } from "../words";
import { Icon } from "./Icon";
import type { Look } from "./Pods";

interface Props<T> {
  /** What a step is called. */
  noun: string;
  steps: T[];
  /** The step to show until the user picks one. */
  start: number;
  /** A step's bar from the bottom up, what stands under it, and whether things get stuck there. */
  draw: (step: T, index: number) => { bar: [Look, number][]; label: string; stuck: boolean };
  children: (step: T) => ComponentChildren;
}

const BARS_SHOWN = 10;

export function Timeline<T>({ noun, steps, start, draw, children }: Props<T>) {
  const [picked, pick] = useState<number>();
  const last = steps.length - 1;
  const at = Math.max(Math.min(picked ?? start, last), 0);
  const step = steps[at];
  if (step === undefined) return null;
  if (last === 0) return <>{children(step)}</>;

  const first = at - (at % BARS_SHOWN);
  const bars = steps.slice(first, first + BARS_SHOWN).map((each, index) => draw(each, first + index));
  const tallest = Math.max(1, ...bars.map(({ bar }) => bar.reduce((sum, [, number]) => sum + number, 0)));
  const name = noun.toLowerCase();
  return (
    <div class="timeline">
      <div class="bars">
        {bars.map(({ bar, label, stuck }, index) => (
          <button
            key={index}
            aria-label={`${noun} ${first + index + 1}: ${label}${stuck ? ", stuck" : ""}`}
            aria-current={first + index === at}
            onClick={() => pick(first + index)}
          >
            <span class="bar">
              {bar.map(
                ([look, number]) =>
                  number > 0 && (
                    <span
                      key={look}
                      class={look}
                      style={{ height: `${(100 * number) / tallest}%` }}
                      data-number={number * 6 > tallest ? figure(number) : ""}
                    />
                  ),
              )}
              {stuck && <Icon name="error" />}
            </span>
            <span class="label">{label}</span>
          </button>
        ))}
      </div>
      <div class="stepper">
        <button aria-label={`Previous ${name}`} aria-disabled={at === 0} onClick={() => pick(at - 1)}>
          <Icon name="back" />
        </button>
        <button aria-label={`Next ${name}`} aria-disabled={at === last} onClick={() => pick(at + 1)}>
          <Icon name="next" />
        </button>
        <h3>
          {noun} {figure(at + 1)} of {figure(steps.length)}
        </h3>
        {steps.length > BARS_SHOWN && (
          <input
            type="range"
            aria-label={noun}
            min={1}
            max={steps.length}
            value={at + 1}
            onInput={({ currentTarget }) => pick(currentTarget.valueAsNumber - 1)}
          />
        )}
      </div>
      <div class="stack" aria-live="polite">
        {children(step)}
      </div>
    </div>
  );
}
