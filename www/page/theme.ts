// The system's theme applies until the user picks one.

const KEY = "leeway-theme";
const { dataset } = document.documentElement;

/** A browser that forbids storage throws at the mere mention of it. The choice then lasts until a reload. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

export function restoreTheme() {
  dataset.theme = storage()?.getItem(KEY) ?? "";
}

export function switchTheme() {
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  storage()?.setItem(KEY, dataset.theme);
}
