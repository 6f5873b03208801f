import { useRef } from "preact/hooks";
import { EXAMPLES } from "./examples";
import { Icon } from "./parts/Icon";
import { Prose } from "./parts/Prose";
import { switchTheme } from "./theme";
import { workspace } from "./workspace";

export function Header() {
  const { source, hasDraft } = workspace.state;
  const example = typeof source === "object" ? source : undefined;
  const picker = useRef<HTMLInputElement>(null);
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width="28" height="28" />
        leeway
      </h1>
      <select
        aria-label="Example"
        value={example ? `example=${example.id}` : source === "link" ? "link" : ""}
        onChange={({ currentTarget }) => (location.hash = currentTarget.value)}
      >
        {source === "link" && <option value="link">A shared link</option>}
        {hasDraft && <option value="">Your draft</option>}
        <optgroup label="Examples">
          {EXAMPLES.map(({ id, title }) => (
            <option key={id} value={`example=${id}`}>
              {title}
            </option>
          ))}
        </optgroup>
      </select>
      <p class="story">
        <Prose text={example?.story ?? "Everything is worked out in this browser, and nothing leaves it."} />
      </p>
      <div class="actions">
        <button class="plain" aria-label="Switch between light and dark" onClick={switchTheme}>
          <Icon name="theme" />
        </button>
        <button onClick={() => picker.current?.click()}>Open…</button>
        <button class="primary" onClick={() => void workspace.share()}>
          <Icon name="link" />
          Share
        </button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget: input }) => {
            if (input.files?.length) void workspace.openFiles([...input.files]);
            input.value = "";
          }}
        />
      </div>
    </header>
  );
}
