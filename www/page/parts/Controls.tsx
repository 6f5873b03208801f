import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { figure, fullName } from "../words";
import { workspace } from "../workspace";

interface ChoiceProps<T> {
  label: string;
  options: [T, string][];
  value: T;
  onPick: (value: T) => void;
}

export function Choice<T>({ label, options, value, onPick }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div class="field" role="radiogroup" aria-label={label}>
      <span class="muted">{label}</span>
      <div class="choice">
        {options.map(([option, title]) => (
          <label key={title}>
            <input type="radio" name={name} checked={option === value} onChange={() => onPick(option)} />
            {title}
          </label>
        ))}
      </div>
    </div>
  );
}

export function Check({ label, value, onChange }: { label: string; value: boolean; onChange: (on: boolean) => void }) {
  return (
    <label class="field">
      <input type="checkbox" checked={value} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      {label}
    </label>
  );
}

/** The first items that match what the user searches for, and the search field if there are too many to show. */
function useFilter<T>(items: T[], nameOf: (item: T) => string, most: number): [T[], ComponentChildren] {
  const [search, setSearch] = useState("");
  if (items.length <= most) return [items, null];
  const matching = items.filter((item) => nameOf(item).toLowerCase().includes(search.toLowerCase()));
  const shown = matching.slice(0, most);
  const field = (
    <div class="field">
      <input
        type="search"
        aria-label="Filter by name"
        placeholder="Filter by name"
        value={search}
        onInput={({ currentTarget }) => setSearch(currentTarget.value)}
      />
      <span class="muted">
        {figure(shown.length)} of {figure(items.length)} shown
      </span>
    </div>
  );
  return [shown, field];
}

interface SomeProps<T> {
  of: T[];
  nameOf: (item: T) => string;
  most?: number;
  children: (item: T) => ComponentChildren;
}

/** Draws a few of what may be thousands, those with a finding first. */
export function Some<T>({ of, nameOf, most = 8, children }: SomeProps<T>) {
  const [pages, setPages] = useState(1);
  const flagged = new Set(workspace.state.analysis?.findings.map(({ object }) => object && fullName(object)));
  const rank = (item: T) => Number(!flagged.has(nameOf(item)));
  // A short list keeps its order, so that nothing jumps as the user types.
  const ordered = of.length > most ? of.toSorted((a, b) => rank(a) - rank(b)) : of;
  const [shown, filter] = useFilter(ordered, nameOf, most * pages);
  return (
    <>
      {filter}
      {shown.map(children)}
      {filter && shown.length === most * pages && (
        <button class="link" onClick={() => setPages(pages + 1)}>
          Show more
        </button>
      )}
    </>
  );
}

/** One of what may be thousands, and the control that picks it. The choice outlives edits, by its name. */
export function usePick<T>(
  label: string,
  items: T[],
  nameOf: (item: T) => string,
  first = "",
): [T | undefined, ComponentChildren] {
  const [wanted, setWanted] = useState(first);
  const [shown, filter] = useFilter(items, nameOf, 300);
  const id = useId();
  const picked = shown.find((item) => nameOf(item) === wanted) ?? shown[0];
  const control = (
    <>
      <div class="field">
        <label class="muted" for={id}>
          {label}
        </label>
        <select
          id={id}
          value={picked === undefined ? "" : nameOf(picked)}
          onChange={({ currentTarget }) => setWanted(currentTarget.value)}
        >
          {shown.map(nameOf).map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      </div>
      {filter}
    </>
  );
  return [picked, control];
}
