// The page's state, and what the user can do to it. The address decides what is open: an example, a link or the draft.
import type { ObjectName } from "#leeway";
import { copy } from "./clipboard";
import { type Draft, fromFragment, type Pane, type View } from "./draft/format";
import { loadDraft } from "./draft/store";
import { Editor } from "./editor/editor";
import { ask } from "./engine/client";
import type { Analysis, Edit, Finding } from "./engine/session";
import { BLANK, type Example, EXAMPLES } from "./examples";
import { count, messageOf } from "./words";

interface State {
  analysis?: Analysis;
  pane: Pane;
  view: View;
  /** What is open. An example or a link becomes the draft only once it is edited. */
  source: Example | "link" | "draft";
  hasDraft: boolean;
  /** Counts what has been opened, so that views can start afresh. */
  opened: number;
  /** Whether a check is taking long enough to be noticed. */
  busy: boolean;
  notice?: { text: string; failed: boolean };
}

const NOTICEABLE_MILLISECONDS = 200;

class Workspace {
  state: State = { pane: "manifests", view: "budgets", source: "link", hasDraft: false, opened: 0, busy: false };
  readonly editors = {
    manifests: this.editor("manifests"),
    change: this.editor("change"),
    settings: this.editor("settings"),
  };
  private draw = () => {};
  /** Counts changes of the texts, so that an answer about earlier ones can be told. */
  private revision = 0;
  private isChecking = false;
  /** Settles when the latest save has ended. */
  private saved: Promise<void> = Promise.resolve();

  start(draw: () => void) {
    this.draw = draw;
    draw();
    addEventListener("hashchange", () => void this.openAddress());
    void this.openAddress();
  }

  set(changes: Partial<State>) {
    this.state = { ...this.state, ...changes };
    this.draw();
  }

  showView(view: View) {
    this.set({ view });
    this.save();
  }

  /** Brings a pane to the front, with the cursor at a finding if there is one. */
  showPane(pane: Pane, finding?: Finding) {
    this.set({ pane });
    this.editors[pane].reveal(finding);
  }

  /** Files go into the Change pane if that is in front. Otherwise they are a new draft. */
  async openFiles(files: File[]) {
    const text = await this.attempt("Nothing was opened", ask("readFiles", files));
    if (text === undefined) return;
    if (this.state.pane === "change") return this.editors.change.replace(text);
    this.adopt();
    this.set({ notice: undefined });
    this.open({ ...BLANK, manifests: text, settings: this.editors.settings.text, view: this.state.view }, "draft");
  }

  async startChange(name: ObjectName) {
    const manifest = await this.attempt("It could not be copied", ask("nextManifest", name));
    if (manifest === undefined) return;
    this.set({ pane: "change" });
    this.editors.change.append(`---\n${manifest}`);
  }

  async share() {
    const link = await this.attempt("No link can hold this", ask("makeLink", this.state.view));
    if (!link) return;
    history.replaceState(null, "", `#${link.fragment}`);
    const where = (await copy(location.href)) ? "The link is copied." : "The link is in the address bar.";
    const secrets = link.removed ? `, but for ${count(link.removed, "Secret")}` : "";
    this.set({ notice: { text: `${where} It holds the text of all three panes${secrets}.`, failed: false } });
  }

  private editor(pane: Pane) {
    return new Editor(pane, (edits: Edit[]) => {
      void this.attempt("The edit was not checked", ask("edit", pane, edits));
      this.adopt();
      void this.check();
    });
  }

  private async openAddress() {
    const fragment = location.hash.slice(1);
    this.set({ notice: undefined });
    // Edits that wait for the next check have not been saved yet.
    if (this.isChecking) this.save();
    await this.saved;
    const draft = await this.attempt("Your draft cannot be opened", loadDraft());
    const example = EXAMPLES.find(({ id }) => fragment === `example=${id}`);
    const isLink = fragment !== "" && !example;
    const shared = isLink ? await this.attempt("This link cannot be opened", fromFragment(fragment)) : undefined;
    // The user has gone elsewhere meanwhile, or has gone on editing.
    if (fragment !== location.hash.slice(1)) return;

    this.set({ hasDraft: draft !== undefined });
    if (example) return this.open(example.draft, example);
    if (shared) return this.open(shared, "link");
    if (isLink && this.state.opened) return;
    if (draft) this.open(draft, "draft");
    else this.open(EXAMPLES[0].draft, EXAMPLES[0]);
  }

  private open(draft: Draft, source: State["source"]) {
    const load = (pane: Pane) => this.editors[pane].load(draft[pane]);
    const texts = { manifests: load("manifests"), change: load("change"), settings: load("settings") };
    void this.attempt("Nothing can be checked", ask("load", texts));
    this.set({ source, view: draft.view, pane: "manifests", analysis: undefined, opened: this.state.opened + 1 });
    void this.check();
  }

  /** What is open is the user's own from now on, and no longer what the address says. */
  private adopt() {
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
    if (this.state.source !== "draft") this.set({ source: "draft", hasDraft: true });
  }

  /** One check runs at a time, and edits that are made meanwhile share the next. */
  private async check() {
    this.revision += 1;
    if (this.isChecking) return;
    this.isChecking = true;
    const slow = setTimeout(() => this.set({ busy: true }), NOTICEABLE_MILLISECONDS);
    let checked, analysis;
    do {
      checked = this.revision;
      this.save();
      analysis = await this.attempt("Nothing can be checked", ask("analyse"));
    } while (checked !== this.revision);
    this.isChecking = false;
    clearTimeout(slow);
    for (const editor of Object.values(this.editors)) editor.mark(analysis?.findings ?? []);
    this.set({ analysis, busy: false });
  }

  private save(): void {
    if (this.state.source !== "draft") return;
    this.saved = this.attempt("Your draft is not being kept", ask("saveDraft", this.state.view));
  }

  private async attempt<T>(otherwise: string, task: Promise<T>): Promise<T | undefined> {
    try {
      return await task;
    } catch (error) {
      this.set({ notice: { text: `${otherwise}: ${messageOf(error)}.`, failed: true } });
      return undefined;
    }
  }
}

export const workspace = new Workspace();
