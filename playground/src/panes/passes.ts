import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import type { Compiled, Pass } from "../compiler/job";
import { div, element, iconButton, refill, span } from "../dom";
import { basics, markLines, replaceText } from "../editor/code_view";
import { assemblyLanguage } from "../editor/languages";
import { diffIr } from "./ir_diff";
import type { Exported, View } from "./view";

/** The optimiser's passes in turn: a bar for the size after each, and what the chosen one changed. */
export class PassesView implements View {
  readonly #bars = element("div", { className: "bars", role: "group", ariaLabel: "Passes" });
  readonly #code = div("code");
  readonly #caption = element("span", { className: "detail", ariaLive: "polite" });
  readonly #whole = element("input", { type: "checkbox" });
  readonly #view = new EditorView({
    parent: this.#code,
    extensions: [basics("IR"), assemblyLanguage, EditorState.readOnly.of(true)],
  });
  readonly #exported: Exported = { text: "", suffix: ".ir" };
  readonly body = div("passes", this.#bars, this.#code);
  readonly tools = div(
    "tools",
    iconButton("previous", "Previous pass", () => this.#choose(this.#index - 1)),
    iconButton("next", "Next pass", () => this.#choose(this.#index + 1)),
    this.#caption,
    element("label", { className: "check", title: "Show the lines that did not change too" }, this.#whole, "All"),
  );
  #passes: readonly Pass[] = [];
  #index = 1;

  constructor() {
    this.#whole.onchange = () => this.#draw();
    this.#bars.onkeydown = ({ key }) => {
      const step = key === "ArrowLeft" ? -1 : key === "ArrowRight" ? 1 : 0;
      if (step === 0) return;
      this.#choose(this.#index + step);
      (this.#bars.children[this.#index] as HTMLElement).focus();
    };
  }

  show({ passes }: Compiled): Exported {
    this.#passes = passes;
    this.#draw();
    return this.#exported;
  }

  #choose(index: number): void {
    this.#index = Math.max(index, 0);
    this.#draw();
    this.#view.scrollDOM.scrollTop = 0;
  }

  #draw(): void {
    this.#index = Math.min(this.#index, this.#passes.length - 1);
    const pass = this.#passes[this.#index];
    if (!pass) return;
    const before = this.#passes[this.#index - 1] ?? pass;
    const lines = diffIr(before.ir, pass.ir, this.#whole.checked);
    replaceText(this.#view, lines.map(({ text }) => text).join("\n"));
    markLines(
      this.#view,
      lines.flatMap(({ kind }, at) => (kind === "same" ? [] : [[at + 1, kind] as const])),
    );
    const sizes = before === pass ? pass.instructions : `${before.instructions} → ${pass.instructions}`;
    const change = before !== pass && before.ir === pass.ir ? "no change" : `${sizes} instructions`;
    this.#caption.replaceChildren(element("b", {}, pass.name), ` · ${change}`);
    this.#exported.text = `${pass.ir}\n`;
    refill(
      this.#bars,
      this.#passes.map((each, index) => this.#bar(each, index)),
    );
  }

  #bar({ name, instructions, ir }: Pass, index: number): HTMLElement {
    const level = span("level");
    level.style.height = `${(100 * instructions) / Math.max(...this.#passes.map((pass) => pass.instructions))}%`;
    const properties = {
      className: ir === this.#passes[index - 1]?.ir ? "idle" : "",
      title: `${name}: ${instructions} instructions`,
      ariaLabel: name,
      ariaPressed: String(index === this.#index),
      tabIndex: index === this.#index ? 0 : -1,
      onclick: () => this.#choose(index),
    };
    return element("button", properties, level);
  }
}
