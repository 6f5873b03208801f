import { render } from "preact";
import { App } from "./App";
import { restoreTheme } from "./theme";
import { workspace } from "./workspace";

restoreTheme();
const root = document.querySelector("#app")!;
workspace.start(() => render(<App />, root));
