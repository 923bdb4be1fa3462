// The editor, the preview and the panes, kept in step with one workspace.

import type { BackgroundCompiler } from "./compiler/background";
import type { Compiled, SourceLine } from "./compiler/job";
import { div, element, iconButton } from "./dom";
import { SourceEditor } from "./editor/source_editor";
import { sourceOptions } from "./editor/source_options";
import { Pane } from "./panes/pane";
import { Preview } from "./preview/preview";
import { splitter } from "./splitter";
import { StatusBar } from "./status_bar";
import { commandLine, jobFor } from "./workspace/command";
import { formatName, guessKind, parseName } from "./workspace/names";
import type { Workspace } from "./workspace/workspace";

export class Workbench {
  readonly element: HTMLElement;
  readonly status = new StatusBar();
  readonly #editor: SourceEditor;
  readonly #options = div("");
  readonly #preview: Preview;
  readonly #panes: Pane[];
  readonly #changed: () => void;
  #compiler: BackgroundCompiler | undefined;
  #workspace!: Workspace;
  #pointed: SourceLine[] = [];
  #missingIncludes: readonly string[] = [];

  /** `changed` is called whenever the workspace has. */
  constructor(changed: () => void) {
    this.#changed = changed;
    const update = () => this.#update();
    this.#editor = new SourceEditor({
      edit: this.#edit,
      pasteOver: () => this.#renameAfterPaste(),
      point: (at) => this.#point(at),
    });
    this.#preview = new Preview({ changeConstant: update, changeUniform: changed });
    this.#panes = ["First output", "Second output"].map((label, index) => {
      const point = (at: SourceLine[]) => this.#point(at, this.#panes[index]);
      return new Pane(label, { choose: update, point });
    });
    const { tabs, body, problems } = this.#editor;
    const save = iconButton("download", "Download this file", () => this.#editor.download());
    const parts = [div("head", tabs, save), this.#options, body, problems];
    const source = element("section", { className: "panel source", ariaLabel: "Source files" }, ...parts);
    const [first, second] = this.#panes.map((pane) => pane.element);
    const panes = div("panes", first, splitter("vertical", "The first output's width", 50), second);
    const outputs = div("outputs", this.#preview.element, splitter("horizontal", "The preview's height", 36), panes);
    this.element = element("main", {}, source, splitter("vertical", "The source's width", 37), outputs);
  }

  get workspace(): Workspace {
    return this.#workspace;
  }

  async start(compiler: BackgroundCompiler): Promise<void> {
    const targets = await compiler.targets;
    for (const pane of this.#panes) pane.setTargets(targets);
    this.#compiler = compiler;
    this.#compile();
  }

  open(workspace: Workspace): void {
    this.#workspace = workspace;
    this.#pointed = [];
    this.#missingIncludes = [];
    this.#editor.open(workspace);
    this.#options.replaceChildren(sourceOptions(workspace, this.#edit));
    this.#preview.open(workspace);
    workspace.panes.forEach((choice, index) => this.#panes[index]?.open(choice));
    this.#compile();
  }

  /** Takes the files if each is one that an #include is missing, and says whether it did. */
  supplyIncludes(files: readonly { name: string; text: string }[]): boolean {
    const pathOf = (name: string) => this.#missingIncludes.find((path) => path === name || path.endsWith(`/${name}`));
    if (!files.some(({ name }) => pathOf(name))) return false;
    this.#workspace.includes.push(...files.map(({ name, text }) => ({ name: pathOf(name) ?? name, text })));
    this.#edit();
    return true;
  }

  readonly #edit = (): void => {
    this.#workspace.isEdited = true;
    this.#update();
  };

  #renameAfterPaste(): void {
    const { main } = this.#workspace;
    const [before, guess] = [parseName(main.name), guessKind(main.text)];
    const isUntouched = !this.#workspace.isEdited;
    // Some shaders show no sign of their stage, and then one that the user chose is the better guess.
    const stage = guess.stage ?? (isUntouched ? undefined : before.stage);
    main.name = formatName({ ...guess, stage, stem: isUntouched ? "shader" : before.stem });
    this.#options.replaceChildren(sourceOptions(this.#workspace, this.#edit));
  }

  #update(): void {
    this.#compile();
    this.#changed();
  }

  #compile(): void {
    const workspace = this.#workspace;
    const job = jobFor(workspace);
    this.#compiler?.submit(job, (compiled) => {
      if (workspace === this.#workspace) this.#show(compiled, job.name);
    });
  }

  #show(compiled: Compiled, name: string): void {
    const { panes } = this.#workspace;
    // What a target refuses is no fault of the source's, and its pane says so. It is underlined all the same.
    const shown = new Set(
      panes.filter(({ view }) => view === "code" || view === "reflection").map(({ target }) => target),
    );
    const refusals = [...shown].flatMap((target) => compiled.outputs.get(target)?.diagnostics ?? []);
    const warnings = refusals.filter(({ line }) => line > 0).map((refusal) => ({ ...refusal, isError: false }));
    this.#missingIncludes = compiled.ok ? [] : compiled.missingIncludes;
    this.#editor.report([...compiled.diagnostics, ...warnings], this.#missingIncludes);
    for (const pane of this.#panes) {
      pane.show(compiled, name);
      pane.code.light(compiled.ok ? this.#pointed : [], false);
    }
    this.status.show(compiled, commandLine(this.#workspace, compiled.constants));
    this.#preview.show(compiled);
  }

  /** `from` is the pane under the pointer, or nothing for the editor. */
  #point(at: SourceLine[], from?: Pane): void {
    this.#pointed = at;
    // This may be called while an editor is updating, when none may be changed.
    queueMicrotask(() => {
      this.#editor.light(at, false);
      for (const pane of this.#panes) pane.code.light(at, pane !== from);
    });
  }
}
