import { Compartment } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import type { Compiled, LineLink, SourceLine } from "../compiler/job";
import { count, div, span } from "../dom";
import { basics, lightLines, numberedAndReadOnly, onPointing, replaceText } from "../editor/code_view";
import { assemblyLanguage, shaderLanguage } from "../editor/languages";
import type { Exported, View } from "./view";

/** A target's code, with each line tied to the source that it came from. */
export class CodeView implements View {
  readonly body = div("code");
  readonly tools = span("detail");
  readonly #language = new Compartment();
  readonly #view: EditorView;
  #links: readonly LineLink[] = [];

  constructor(point: (at: SourceLine[]) => void) {
    const pointing = onPointing((line) => {
      point(this.#links.filter(({ outputLine }) => outputLine === line));
    });
    const extensions = [basics("Output"), numberedAndReadOnly(), this.#language.of([]), pointing];
    this.#view = new EditorView({ parent: this.body, extensions });
  }

  show({ outputs }: Compiled, target: string): Exported {
    const { text = "", bytes, links = [], reflection } = outputs.get(target) ?? {};
    const isSpirv = target.startsWith("spirv");
    const language = isSpirv ? assemblyLanguage : shaderLanguage;
    if (this.#language.get(this.#view.state) !== language) {
      this.#view.dispatch({ effects: this.#language.reconfigure(language) });
    }
    replaceText(this.#view, text);
    this.#links = links;
    const size = isSpirv ? count(bytes?.length ?? 0, "byte") : count(this.#view.state.doc.lines - 1, "line");
    this.tools.textContent = [reflection?.target.name, ...(reflection?.target.compiler_flags ?? []), size].join(" · ");
    return { text, bytes };
  }

  rewind(): void {
    this.#view.scrollDOM.scrollTop = 0;
  }

  light(lines: readonly SourceLine[], scrolls: boolean): void {
    const wanted = new Set(lines.map(({ file, line }) => `${line} ${file}`));
    const made = this.#links.filter(({ file, line }) => wanted.has(`${line} ${file}`)).map((link) => link.outputLine);
    lightLines(this.#view, made, scrolls);
  }
}
