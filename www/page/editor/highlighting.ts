// Highlighting and wrapping, for as long as the text can bear them.
import { yaml } from "@codemirror/lang-yaml";
import { Compartment, EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/** Beyond this many characters they would get in the way of typing. */
const LARGEST = 1 << 20;
/** The highlighter recurses, and would overflow its stack. */
const TOO_DEEP = /(?:(?:[[{]|- )\s*){500}/;
/** An edit that changes the length by less than this changes neither. */
const NOTABLE = 500;

const RICH = [yaml(), EditorView.lineWrapping];
const slot = new Compartment();
const suiting = (text: string | Text) => (text.length > LARGEST || TOO_DEEP.test(text.toString()) ? [] : RICH);

const afterEdits = EditorState.transactionExtender.of(({ startState, newDoc }) =>
  Math.abs(newDoc.length - startState.doc.length) < NOTABLE ? null : { effects: slot.reconfigure(suiting(newDoc)) },
);

export const highlighting = (text: string): Extension => [slot.of(suiting(text)), afterEdits];
