// What Node.js imports: the same API, with the module already loaded, since `fetch` cannot read a file there.
import { readFileSync } from "node:fs";
import { initSync } from "./leeway.js";

initSync({ module: readFileSync(new URL("leeway_bg.wasm", import.meta.url)) });

export * from "./leeway.js";
export { default } from "./leeway.js";
