// The files of a workspace, a tab for each, and what is wrong with them.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic as Underline, setDiagnostics } from "@codemirror/lint";
import { type ChangeSet, EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";

import { disassemble, isSpirv } from "../../module/disassemble";
import type { Diagnostic } from "../../module/sheen";
import type { SourceLine } from "../compiler/job";
import { div, element, fill, refill, span, tab } from "../dom";
import { download } from "../outward";
import { shadertoyFrame } from "../workspace/shadertoy";
import type { SourceFile, Workspace } from "../workspace/workspace";
import { basics, lightLines, numberedAndReadOnly, onPointing } from "./code_view";
import { assemblyLanguage, shaderLanguage } from "./languages";

const MOST_PROBLEMS = 100;

export interface SourceEvents {
  edit(): void;
  /** A paste has replaced all of the main file. */
  pasteOver(): void;
  point(at: SourceLine[]): void;
}

/** sheen knows only the line, but most messages begin with the word that is at fault. */
function underline(doc: Text, { line: number, message, isError }: Diagnostic): Underline {
  const line = doc.line(Math.min(number, doc.lines));
  const word = /^'(.+?)' :/.exec(message)?.[1] ?? "";
  const pieces = line.text.split(/(\W)/);
  const isOnce = word !== "" && pieces.filter((piece) => piece === word).length === 1;
  const before = isOnce ? pieces.slice(0, pieces.indexOf(word)).join("") : (/^\s*/.exec(line.text)?.[0] ?? "");
  const from = line.from + before.length;
  return { from, to: isOnce ? from + word.length : line.to, message, severity: isError ? "error" : "warning" };
}

function isWhole(changes: ChangeSet): boolean {
  let isAnyKept = false;
  changes.iterGaps(() => (isAnyKept = true));
  return !isAnyKept;
}

export class SourceEditor {
  readonly tabs = element("nav", { className: "tabs files", ariaLabel: "Files" });
  readonly problems = element("ul", { className: "problems", ariaLabel: "Problems", ariaLive: "polite" });
  readonly body = div("code");
  readonly #view = new EditorView({ parent: this.body });
  readonly #states = new WeakMap<SourceFile, EditorState>();
  readonly #events: SourceEvents;
  #workspace!: Workspace;
  #current!: SourceFile;
  #frame: SourceFile | undefined;
  #diagnostics: readonly Diagnostic[] = [];
  #missing: readonly string[] = [];

  constructor(events: SourceEvents) {
    this.#events = events;
  }

  open(workspace: Workspace): void {
    this.#workspace = workspace;
    this.#current = workspace.main;
    this.#view.setState(this.#newState(workspace.main));
    this.#view.scrollDOM.scrollTop = 0;
    this.report([], []);
  }

  report(diagnostics: readonly Diagnostic[], missingIncludes: readonly string[]): void {
    this.#diagnostics = diagnostics.slice(0, MOST_PROBLEMS);
    this.#missing = missingIncludes;
    const frame = shadertoyFrame(this.#workspace.main);
    if (frame?.text !== this.#frame?.text) this.#frame = frame;
    fill(
      this.problems,
      this.#diagnostics.map((diagnostic) => this.#problem(diagnostic)),
    );
    this.#decorate();
  }

  light(lines: readonly SourceLine[], scrolls: boolean): void {
    const here = lines.filter(({ file }) => file === this.#current.name).map(({ line }) => line);
    lightLines(this.#view, here, scrolls);
  }

  download(): void {
    download(this.#current.name, this.#workspace.spirv?.slice() ?? this.#current.text);
  }

  get #files(): SourceFile[] {
    return [this.#workspace.main, ...this.#workspace.includes, ...(this.#frame ? [this.#frame] : [])];
  }

  #show(file: SourceFile): void {
    this.#states.set(this.#current, this.#view.state);
    this.#current = file;
    this.#view.setState(this.#states.get(file) ?? this.#newState(file));
    this.#decorate();
  }

  #decorate(): void {
    const hasErrors = (name: string) => this.#diagnostics.some(({ file, isError }) => isError && file === name);
    const tabs = this.#files.map((file) => {
      const button = tab(file.name, file === this.#current, () => this.#show(file));
      button.classList.toggle("wrong", hasErrors(file.name));
      return button;
    });
    refill(this.tabs, [...tabs, ...this.#missing.map((name) => this.#offerToCreate(name))]);

    const { state } = this.#view;
    const here = this.#diagnostics.filter(({ file, line }) => file === this.#current.name && line > 0);
    const underlines = here.map((diagnostic) => underline(state.doc, diagnostic));
    this.#view.dispatch(setDiagnostics(state, underlines));
  }

  #offerToCreate(name: string): HTMLElement {
    const onclick = (): void => {
      const file = { name, text: "" };
      this.#workspace.includes.push(file);
      this.#missing = [];
      this.#show(file);
      this.#view.focus();
      this.#events.edit();
    };
    const title = "This include is missing. Create it, or drop it on the page.";
    return element("button", { className: "tab missing", title, onclick }, `+ ${name}`);
  }

  #problem({ file: name, line, message, isError }: Diagnostic): HTMLElement {
    const onclick = (): void => {
      const file = this.#files.find((candidate) => candidate.name === name);
      if (!file || line === 0) return;
      this.#show(file);
      const { doc } = this.#view.state;
      this.#view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).from }, scrollIntoView: true });
      this.#view.focus();
    };
    const place = span("place", line > 0 ? `${name}:${line}` : name);
    return element("li", { className: isError ? "error" : "warning" }, element("button", { onclick }, place, message));
  }

  #newState(file: SourceFile): EditorState {
    const { spirv } = this.#workspace;
    if (spirv) {
      const doc = isSpirv(spirv) ? disassemble(spirv).lines.join("\n") : "";
      return EditorState.create({ doc, extensions: [basics("Source"), assemblyLanguage, numberedAndReadOnly()] });
    }
    const pointing = onPointing((line) => this.#events.point([{ file: file.name, line }]));
    const behaviour = file === this.#frame ? numberedAndReadOnly() : this.#editing(file);
    return EditorState.create({ doc: file.text, extensions: [basics("Source"), shaderLanguage, pointing, behaviour] });
  }

  #editing(file: SourceFile): Extension {
    return [
      lineNumbers(),
      history(),
      bracketMatching(),
      closeBrackets(),
      highlightSpecialChars(),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ "aria-description": "Tab indents. To leave, press Escape and then Tab." }),
      EditorView.updateListener.of(({ docChanged, state, changes, transactions }) => {
        if (!docChanged) return;
        file.text = state.doc.toString();
        const isPaste = transactions.some((transaction) => transaction.isUserEvent("input.paste"));
        if (isPaste && isWhole(changes) && file === this.#workspace.main) this.#events.pasteOver();
        this.#events.edit();
      }),
    ];
  }
}
