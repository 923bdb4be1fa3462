// One of the two output panes: the choice of what it shows, and that view.

import type { Target } from "../../module/sheen";
import type { Compiled, SourceLine } from "../compiler/job";
import { div, element, fill, iconButton, option, refill, select, tab } from "../dom";
import { copy, download } from "../outward";
import type { PaneChoice } from "../workspace/workspace";
import { CodeView } from "./code";
import { PassesView } from "./passes";
import { ReflectionView } from "./reflection";
import { RegionsView } from "./regions";
import type { Exported, View } from "./view";

const LANGUAGES = [
  { label: "SPIR-V", pattern: /^spirv/, usual: "spirv" },
  { label: "GLSL", pattern: /^(gl|es)sl/, usual: "glsl-vk" },
  { label: "HLSL", pattern: /^hlsl/, usual: "hlsl" },
  { label: "MSL", pattern: /^msl/, usual: "msl" },
];
const INSIDES = [
  ["reflection", "Reflection"],
  ["passes", "Passes"],
  ["regions", "Regions"],
] as const;
const TARGET_WORDS: Partial<Record<string, string>> = {
  spirv: "SPIR-V",
  glsl: "GLSL",
  essl: "GLSL ES",
  hlsl: "HLSL",
  msl: "MSL",
  vk: "for Vulkan",
};

function targetLabel(name: string): string {
  const words = name.split("-").map((word) => TARGET_WORDS[word] ?? word);
  return words.length === 1 ? `${words[0]}, automatic` : words.join(" ");
}

export interface PaneEvents {
  choose(): void;
  point(at: SourceLine[]): void;
}

export class Pane {
  readonly element: HTMLElement;
  readonly code: CodeView;
  readonly #views: Record<PaneChoice["view"], View>;
  readonly #tabs = element("nav", { className: "tabs", ariaLabel: "What to show" });
  readonly #versions: HTMLSelectElement;
  readonly #tools = div("tools");
  readonly #refusal = element("p", { className: "refusal", role: "alert" });
  readonly #content = div("content");
  readonly #events: PaneEvents;
  #targets: readonly Target[] = [];
  #choice: PaneChoice = { view: "code", target: "" };
  #shown: { name: string; exported: Exported } | undefined;

  constructor(label: string, events: PaneEvents) {
    this.#events = events;
    this.code = new CodeView((at) => events.point(at));
    this.#views = {
      code: this.code,
      reflection: new ReflectionView(),
      passes: new PassesView(),
      regions: new RegionsView(),
    };
    this.#versions = select("Target", (target) => this.#choose({ target }));
    const copyButton = iconButton("copy", "Copy", () => {
      if (this.#shown) void copy(this.#shown.exported.text, "the output");
    });
    const downloadButton = iconButton("download", "Download", () => {
      if (this.#shown) download(this.#shown.name, this.#shown.exported.bytes ?? this.#shown.exported.text);
    });
    const toolbar = div("toolbar", this.#versions, this.#tools, copyButton, downloadButton);
    const parts = [div("head", this.#tabs), toolbar, this.#refusal, this.#content];
    this.element = element("section", { className: "panel pane", ariaLabel: label }, ...parts);
  }

  setTargets(targets: readonly Target[]): void {
    this.#targets = targets;
    this.#drawChoice();
  }

  /** The pane changes `choice` as the user does. */
  open(choice: PaneChoice): void {
    this.#choice = choice;
    this.#shown = undefined;
    this.#drawChoice();
    this.#hideIfEmpty();
  }

  /** After an error, the last good output stays. */
  show(compiled: Compiled, fileName: string): void {
    const { view } = this.#choice;
    const target = view === "regions" ? "regions" : view === "passes" ? "" : this.#choice.target;
    const output = compiled.outputs.get(target);
    const isForAnotherChoice = view === "passes" ? !compiled.passes[0]?.ir : !output;
    if (compiled.ok && isForAnotherChoice) return;

    const refusals = (output?.diagnostics ?? []).map(({ file, line, message }) =>
      line > 0 ? `${file}:${line}: ${message}` : message,
    );
    this.#refusal.textContent = refusals.join("\n");
    const isGood = compiled.ok && output?.ok !== false;
    this.element.classList.toggle("stale", !isGood);
    if (isGood) {
      const { body, tools } = this.#views[view];
      if (this.#content.firstChild !== body) {
        this.#content.replaceChildren(body);
        this.#tools.replaceChildren(tools);
      }
      if (!this.#shown) this.code.rewind();
      const exported = this.#views[view].show(compiled, target);
      const extension = this.#targets.find(({ name }) => name === target)?.extension ?? "";
      this.#shown = { name: fileName + extension + (exported.suffix ?? ""), exported };
    }
    this.#hideIfEmpty();
  }

  #hideIfEmpty(): void {
    this.element.classList.toggle("empty", !this.#shown);
  }

  #choose(change: Partial<PaneChoice>): void {
    Object.assign(this.#choice, change);
    this.#shown = undefined;
    this.#drawChoice();
    this.#events.choose();
  }

  #drawChoice(): void {
    const { view, target } = this.#choice;
    const languages = LANGUAGES.map(({ label, pattern, usual }) =>
      tab(label, view === "code" && pattern.test(target), () =>
        this.#choose({ view: "code", target: pattern.test(target) ? target : usual }),
      ),
    );
    const insides = INSIDES.map(([inside, label]) => tab(label, view === inside, () => this.#choose({ view: inside })));
    refill(this.#tabs, [...languages, ...insides]);

    const offered = LANGUAGES.filter(({ pattern }) => view === "reflection" || pattern.test(target));
    const names = this.#targets
      .map(({ name }) => name)
      .filter((name) => offered.some(({ pattern }) => pattern.test(name)));
    fill(
      this.#versions,
      names.map((name) => option(name, targetLabel(name))),
    );
    this.#versions.value = target;
    this.#versions.hidden = view === "passes" || view === "regions";
  }
}
