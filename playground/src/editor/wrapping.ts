import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const HANGING_COLUMNS = 4;
const MOST_COLUMNS = 24;

const indenter = new MatchDecorator({
  regexp: /^\s*\S/g,
  decorate(add, from, _to, [start]) {
    const columns = Math.min(start.replaceAll("\t", "    ").length - 1 + HANGING_COLUMNS, MOST_COLUMNS);
    add(from, from, Decoration.line({ attributes: { style: `--hang: ${columns}ch` } }));
  },
});

/** Panes are narrow, so long lines wrap, and go on a little deeper than they began. */
export const wrapping: Extension = [
  EditorView.lineWrapping,
  ViewPlugin.define(
    (view) => ({
      decorations: indenter.createDeco(view),
      update({ view, docChanged, viewportChanged }: ViewUpdate) {
        if (docChanged || viewportChanged) this.decorations = indenter.createDeco(view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  ),
];
