import { useState } from "preact/hooks";
import { PANES } from "./draft/format";
import { Findings } from "./Findings";
import { Header } from "./Header";
import { Icon } from "./parts/Icon";
import { Prose } from "./parts/Prose";
import { Tabs } from "./parts/Tabs";
import { Pictures } from "./Pictures";
import { workspace } from "./workspace";

const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;

export function App() {
  const [isDropping, setDropping] = useState(false);
  const drag = (event: DragEvent) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    setDropping(event.type === "dragover");
    if (event.type === "drop") void workspace.openFiles([...(event.dataTransfer?.files ?? [])]);
  };
  return (
    <div class={isDropping ? "app dropping" : "app"} onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      <Header />
      <main>
        <Source />
        <Findings />
        <Pictures />
      </main>
      <Notice />
    </div>
  );
}

function Source() {
  const { pane, analysis } = workspace.state;
  const badges = { manifests: analysis?.objects, change: analysis?.changed.length };
  return (
    <section class="source" aria-label="Editor">
      <Tabs
        label="Panes"
        tabs={PANES}
        badges={badges}
        active={pane}
        onPick={(picked) => workspace.set({ pane: picked })}
      >
        {PANES.map((each) => (
          <div key={each} class="editor" hidden={each !== pane} ref={mounts[each]} />
        ))}
      </Tabs>
    </section>
  );
}

const mounts = Object.fromEntries(
  PANES.map((pane) => [pane, (parent: HTMLElement | null) => parent?.append(workspace.editors[pane].element)]),
);

function Notice() {
  const { notice } = workspace.state;
  return (
    <div role="status">
      {notice && (
        <p class="notice">
          <Icon name={notice.failed ? "warning" : "check"} />
          <Prose text={notice.text} />
          <button class="plain" aria-label="Dismiss" onClick={() => workspace.set({ notice: undefined })}>
            <Icon name="cross" />
          </button>
        </p>
      )}
    </div>
  );
}
