import { count, figure } from "../words";
import { Icon } from "./Icon";

/** Each look has its own sign, so that none rests on its colour. */
const LOOKS = {
  stays: "lock",
  goes: "leave",
  unready: "warning",
  evicted: "check",
  waiting: "clock",
  blocked: "cross",
  placed: "pod",
  stray: "question",
  old: "dash",
  new: "plus",
} as const;

export type Look = keyof typeof LOOKS;

const MOST_DRAWN = 24;

export function Pod({ look }: { look: Look }) {
  return (
    <span class={`pod ${look}`}>
      <Icon name={LOOKS[look]} />
    </span>
  );
}

/** A few pods are drawn one by one, and more as one with their number. */
export function Pods({ look, number }: { look: Look; number: number }) {
  if (number <= 0) return null;
  const isFew = number <= MOST_DRAWN;
  return (
    <span class="pods" role="img" aria-label={count(number, "pod")}>
      {Array.from({ length: isFew ? number : 1 }, (_, index) => (
        <Pod key={index} look={look} />
      ))}
      {!isFew && <b>× {figure(number)}</b>}
    </span>
  );
}

export function Legend({ entries }: { entries: [Look, number, string][] }) {
  return (
    <ul class="legend">
      {entries.map(([look, number, meaning]) => (
        <li key={look}>
          <Pod look={look} /> <b>{figure(number)}</b> {meaning}
        </li>
      ))}
    </ul>
  );
}
