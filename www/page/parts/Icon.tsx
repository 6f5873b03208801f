const CIRCLE = "M14.25 8a6.25 6.25 0 1 1-12.5 0 6.25 6.25 0 0 1 12.5 0z";

const PATHS = {
  back: "M10 3.5 5.5 8l4.5 4.5",
  barred: `${CIRCLE}M3.75 3.75l8.5 8.5`,
  check: "m3 8.5 3.25 3.25L13 4.75",
  clock: `${CIRCLE}M8 4.75V8l2.25 1.5`,
  cross: "m4 4 8 8m0-8-8 8",
  dash: "M4.5 8h7",
  error: `${CIRCLE}m-8.25-2 4 4m0-4-4 4`,
  leave: "m4.5 11.5 7-7M5.75 4.5h5.75v5.75",
  link: "M6.5 9.5l3-3M7.25 4.5l1-1a3 3 0 0 1 4.25 4.25l-1 1M8.75 11.5l-1 1A3 3 0 0 1 3.5 8.25l1-1",
  lock: "M3.75 7.25h8.5v6h-8.5zM5.5 7.25v-2a2.5 2.5 0 0 1 5 0v2",
  next: "M6 3.5 10.5 8 6 12.5",
  note: `${CIRCLE}M8 7.5V11M8 5v.01`,
  plus: "M8 3.75v8.5M3.75 8h8.5",
  pod: "m8 2.25 5 2.75v6l-5 2.75L3 11V5zM3 5l5 2.75L13 5M8 7.75v6",
  question: "M5.5 6a2.5 2.5 0 1 1 3.75 2.2C8.5 8.6 8 9 8 10m0 2.5v.01",
  theme: `${CIRCLE}M8 1.75v12.5M10.5 2.5v11`,
  warning: "M8 2.25 14.25 13.25H1.75zM8 6.5v3M8 11.4v.01",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
