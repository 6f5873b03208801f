// The page's style sheets stop at the editor's shadow root, but its custom properties reach in.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const underline = (colour: string, style: string) => ({
  background: `var(--${colour}-wash)`,
  textDecoration: `underline ${style} var(--${colour})`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});

const frame = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--editor-size)", color: "var(--ink)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.65" },
  ".cm-content": { padding: "10px 0" },
  ".cm-line": { padding: "0 14px 0 8px" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-gutter-lint": { marginLeft: "6px" },
  // CodeMirror's own markers are `data:` images, which the Content-Security-Policy forbids.
  ".cm-gutter .cm-lint-marker": { content: "normal", width: "0.75em", height: "0.75em", marginTop: "0.25em" },
  ".cm-lint-marker-error": { background: "var(--bad)", borderRadius: "50%" },
  ".cm-lint-marker-warning": { background: "var(--warn)", clipPath: "polygon(50% 0, 100% 100%, 0 100%)" },
  ".cm-lint-marker-info": { background: "var(--accent)", scale: "0.8" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "var(--hover)" },
  ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "var(--selection)",
  },
  ".cm-lintRange.cm-lintRange-error": underline("bad", "wavy"),
  ".cm-lintRange.cm-lintRange-warning": underline("warn", "dashed"),
  ".cm-lintRange.cm-lintRange-info": underline("accent", "dotted"),
  ".cm-tooltip, .cm-panels": { background: "var(--surface)", color: "var(--ink)", fontFamily: "var(--sans)" },
  ".cm-tooltip": { border: "1px solid var(--line)", borderRadius: "8px", boxShadow: "var(--lift)", overflow: "hidden" },
  ".cm-tooltip-autocomplete.cm-tooltip > ul": { fontFamily: "var(--mono)" },
  ".cm-tooltip-autocomplete.cm-tooltip > ul > li": { padding: "4px 10px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent)", color: "var(--on-solid)" },
  ".cm-completionDetail": { marginLeft: "1.5em", fontFamily: "var(--sans)", fontStyle: "normal" },
  ".cm-diagnostic": { maxWidth: "min(440px, 80vw)", padding: "10px 14px", lineHeight: "1.5" },
  ".cm-diagnostic p": { margin: "0 0 6px" },
  ".cm-diagnostic p + p": { color: "var(--muted)" },
  ".cm-diagnostic code": { fontFamily: "var(--mono)" },
  ".cm-diagnosticAction": { margin: "2px 0", padding: "5px 10px", borderRadius: "6px" },
  ".cm-diagnosticAction, .cm-button.cm-button": {
    background: "var(--accent)",
    color: "var(--on-solid)",
    border: "none",
  },
  ".cm-textfield": { background: "var(--surface)", color: "inherit", border: "1px solid var(--edge)" },
});

const syntax = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.meta, tags.punctuation], color: "var(--muted)" },
  { tag: [tags.string, tags.labelName], color: "var(--warn)" },
]);

export const theme = [frame, syntaxHighlighting(syntax)];
