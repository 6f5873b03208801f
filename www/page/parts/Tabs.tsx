import type { ComponentChildren } from "preact";
import { capital, figure } from "../words";

interface Props<T extends string> {
  label: string;
  tabs: readonly T[];
  badges: Partial<Record<T, number>>;
  active: T;
  onPick: (tab: T) => void;
  children: ComponentChildren;
}

export function Tabs<T extends string>({ label, tabs, badges, active, onPick, children }: Props<T>) {
  const move = (event: KeyboardEvent) => {
    const at = tabs.indexOf(active);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const tab = to === undefined ? undefined : tabs.at(to);
    if (!tab) return;
    event.preventDefault();
    onPick(tab);
    document.getElementById(`tab-${tab}`)?.focus();
  };
  return (
    <>
      <div role="tablist" aria-label={label} onKeyDown={move}>
        {tabs.map((tab) => {
          const badge: number = badges[tab] ?? 0;
          return (
            <button
              key={tab}
              id={`tab-${tab}`}
              role="tab"
              aria-selected={tab === active}
              tabIndex={tab === active ? 0 : -1}
              onClick={() => onPick(tab)}
            >
              {capital(tab)}
              {badge > 0 && <span class="badge">{figure(badge)}</span>}
            </button>
          );
        })}
      </div>
      <div role="tabpanel" aria-labelledby={`tab-${active}`}>
        {children}
      </div>
    </>
  );
}
