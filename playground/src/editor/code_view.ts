// What the source editor and the panes have in common.

import { syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import { wrapping } from "./wrapping";

/** Line numbers, each with a class. */
export type LineMarks = readonly (readonly [line: number, className: string])[];

const setMarks = StateEffect.define<LineMarks>();

const lineMarks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, state: { doc }, changes }) {
    const given = effects.findLast((effect) => effect.is(setMarks))?.value;
    if (!given) return marks.map(changes);
    const inside = given.filter(([line]) => line >= 1 && line <= doc.lines);
    return Decoration.set(
      inside.map(([line, className]) => Decoration.line({ class: className }).range(doc.line(line).from)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function markLines(view: EditorView, marks: LineMarks): void {
  view.dispatch({ effects: setMarks.of(marks) });
}

/** Lights these lines, and brings the first into view unless one is there already. The page itself stays still. */
export function lightLines(view: EditorView, lines: readonly number[], scrolls: boolean): void {
  const lit = [...new Set(lines)].filter((line) => line <= view.state.doc.lines);
  markLines(
    view,
    lit.map((line) => [line, "lit"]),
  );
  const { scrollTop, clientHeight } = view.scrollDOM;
  const blocks = lit.map((line) => view.lineBlockAt(view.state.doc.line(line).from));
  if (
    !scrolls ||
    !blocks[0] ||
    blocks.some(({ top, bottom }) => top >= scrollTop && bottom <= scrollTop + clientHeight)
  )
    return;
  view.scrollDOM.scrollTo({ top: blocks[0].top - clientHeight / 3 });
}

/** Reports the line under the pointer, or under the cursor when that moves; 0 for none. */
export function onPointing(report: (line: number) => void): Extension {
  let latest = 0;
  const point = (line: number): void => {
    if (line !== latest) report(line);
    latest = line;
  };
  const cursorLine = ({ state, hasFocus }: EditorView): number =>
    hasFocus ? state.doc.lineAt(state.selection.main.head).number : 0;
  return [
    EditorView.domEventObservers({
      mousemove({ clientY }, view) {
        point(view.state.doc.lineAt(view.lineBlockAtHeight(clientY - view.documentTop).from).number);
      },
      mouseleave(_, view) {
        point(cursorLine(view));
      },
    }),
    EditorView.updateListener.of(({ selectionSet, view }) => {
      if (selectionSet) point(cursorLine(view));
    }),
  ];
}

export function basics(label: string): Extension {
  return [
    lineMarks,
    wrapping,
    syntaxHighlighting(classHighlighter),
    search({ top: true }),
    keymap.of(searchKeymap),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}

export function numberedAndReadOnly(): Extension {
  return [lineNumbers(), EditorState.readOnly.of(true)];
}

/** Replaces only what differs, so that the place in the text holds. */
export function replaceText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  while (from < shorter && old[from] === text[from]) ++from;
  let kept = 0;
  while (from + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept)) ++kept;
  const { scrollTop } = view.scrollDOM;
  view.dispatch({ changes: { from, to: old.length - kept, insert: text.slice(from, text.length - kept) } });
  view.scrollDOM.scrollTop = scrollTop;
}
