// One pane's CodeMirror, which takes and gives places as the engine counts them.
import type { Fix, Position } from "#leeway";
import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { render } from "preact";
import type { Pane } from "../draft/format";
import type { Edit, Finding } from "../engine/session";
import { Explanation } from "../parts/Explanation";
import { capital } from "../words";
import { complete } from "./complete";
import { highlighting } from "./highlighting";
import { theme } from "./theme";

const SEVERITIES = { invalid: "error", error: "error", warning: "warning", note: "info" } as const;

export class Editor {
  readonly element = document.createElement("div");
  private readonly view: EditorView;
  private readonly extensions: Extension;
  /** The text that the findings are about. Their fixes fit no other. */
  private checked?: Text;

  constructor(
    private readonly pane: Pane,
    onEdit: (edits: Edit[]) => void,
  ) {
    this.extensions = [
      theme,
      lintGutter(),
      lineNumbers(),
      history(),
      drawSelection(),
      highlightActiveLine(),
      search({ top: true }),
      autocompletion({ override: [complete], icons: false }),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      placeholder(
        pane === "settings" ? "Settings, as YAML" : "Paste manifests or a kubectl snapshot, or drop files here",
      ),
      EditorView.contentAttributes.of({ "aria-label": capital(pane), tabindex: "0" }),
      // The page reads dropped files itself, whatever their encoding.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ changes }) => {
        const edits: Edit[] = [];
        changes.iterChanges((from, to, _from, _to, text) => edits.push({ from, to, insert: text.toString() }));
        if (edits.length) onEdit(edits.toReversed());
      }),
    ];
    // In a shadow root CodeMirror needs no <style> element, which the Content-Security-Policy forbids.
    const root = this.element.attachShadow({ mode: "open" });
    this.view = new EditorView({ root, parent: root });
    this.load("");
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** Starts afresh, and returns the text with the line ends that the editor has given it. */
  load(doc: string): string {
    this.view.setState(EditorState.create({ doc, extensions: [this.extensions, highlighting(doc)] }));
    this.view.scrollDOM.scrollTop = 0;
    return this.text;
  }

  replace(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  append(text: string) {
    const { doc } = this.view.state;
    this.view.dispatch({ changes: { from: doc.length, insert: doc.line(doc.lines).length ? `\n${text}` : text } });
  }

  /** Underlines those of the findings that are in this pane. */
  mark(findings: Finding[]) {
    this.checked = this.view.state.doc;
    const own = findings.filter(({ file }) => file === this.pane);
    this.view.dispatch(
      setDiagnostics(
        this.view.state,
        own.map((finding) => this.diagnostic(finding)),
      ),
    );
  }

  reveal(finding?: Finding) {
    this.element.scrollIntoView({ block: "nearest" });
    if (finding) {
      const { from, to } = this.range(finding);
      this.view.dispatch({
        selection: { anchor: from, head: to },
        effects: EditorView.scrollIntoView(from, { y: "center" }),
      });
    }
    this.view.focus();
  }

  apply({ edits }: Fix) {
    if (this.checked !== this.view.state.doc) return;
    const changes = edits.map(({ start, end, text }) => ({
      from: this.offset(start),
      to: this.offset(end),
      insert: text,
    }));
    this.view.dispatch({ changes, userEvent: "input.fix" });
  }

  private diagnostic(finding: Finding): Diagnostic {
    const { fix, message, severity } = finding;
    return {
      ...this.range(finding),
      severity: SEVERITIES[severity],
      message,
      renderMessage() {
        const element = document.createElement("div");
        render(<Explanation finding={finding} withReason />, element);
        return element;
      },
      actions: fix && [{ name: `Fix: ${fix.title.replaceAll("`", "")}`, apply: () => this.apply(fix) }],
    };
  }

  private range({ line = 1, column = 1, endColumn = column }: Finding) {
    return { from: this.offset({ line, column }), to: this.offset({ line, column: endColumn }) };
  }

  /** The engine counts code points, and CodeMirror UTF-16 units. */
  private offset({ line, column }: Position): number {
    const { doc } = this.view.state;
    if (line > doc.lines) return doc.length;
    const { from, to, text } = doc.line(Math.max(line, 1));
    let units = column - 1;
    for (const pair of text.matchAll(/[\ud800-\udbff][\udc00-\udfff]/g)) {
      if (pair.index >= units) break;
      units += 1;
    }
    return Math.min(from + units, to);
  }
}
