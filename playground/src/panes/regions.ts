import type { Compiled } from "../compiler/job";
import { type Child, count, div, element, fill, span, svg } from "../dom";
import { readRegions, type RegionNode } from "./region_tree";
import type { Exported, View } from "./view";

const MOST_ROWS = 5000;
const LANES = 4;
const LANE_PIXELS = 7;

const FIXES: Partial<Record<string, string>> = {
  hoisted: "It is used outside its region, so it is spelled out again there.",
  temporary: "It is used outside its region, so it is declared earlier and assigned here.",
  moved: "The variable is used outside its region, so its declaration moves out.",
};

interface Link {
  fix: string;
  definition: HTMLElement;
  use: HTMLElement;
}

function startOf(row: HTMLElement): [x: number, y: number] {
  return [row.offsetLeft - 2, row.offsetTop + 10];
}

/** The region tree as nested boxes, with an arrow to each value that scoping dealt with from the use that forced it. */
export class RegionsView implements View {
  readonly #arrows = svg("svg", { class: "arrows", "aria-hidden": "true" });
  readonly #tree = div("tree");
  readonly #caption = span("detail");
  readonly #all = element("input", { type: "checkbox" });
  readonly body = Object.assign(div("regions", this.#arrows, this.#tree), { tabIndex: 0 });
  readonly tools = div("tools", this.#caption, element("label", { className: "check" }, this.#all, "All instructions"));
  #roots: readonly RegionNode[] = [];
  #links: Link[] = [];
  #fixed = new Map<string, Omit<Link, "use">>();
  #uses: [value: string, use: HTMLElement][] = [];
  #rows = 0;

  constructor() {
    this.#all.onchange = () => this.#draw();
    new ResizeObserver(() => this.#drawArrows()).observe(this.#tree);
  }

  show({ outputs }: Compiled, target: string): Exported {
    const text = outputs.get(target)?.text ?? "";
    this.#roots = readRegions(text);
    this.#draw();
    return { text };
  }

  #draw(): void {
    this.#fixed.clear();
    this.#uses = [];
    this.#rows = 0;
    const boxes = this.#nodes(this.#roots);
    fill(this.#tree, [...boxes, this.#rows >= MOST_ROWS && div("plain", "The rest is in the download.")]);
    this.#links = this.#uses.flatMap(([value, use]) => {
      const fixed = this.#fixed.get(value);
      return fixed ? [{ ...fixed, use }] : [];
    });
    const tally = Object.keys(FIXES).map(
      (fix) => [fix, this.#links.filter((link) => link.fix === fix).length] as const,
    );
    const found = tally
      .filter(([, number]) => number > 0)
      .map(([fix, number]) => span(`badge ${fix}`, `${number} ${fix}`));
    fill(this.#caption, found.length > 0 ? found : ["Every value is used within its region"]);
    this.#drawArrows();
  }

  /** A run of instructions that scoping left alone is one row. */
  #nodes(nodes: readonly RegionNode[]): Child[] {
    const isPlain = (node?: RegionNode) => node?.kind === "" && node.forces.length === 0 && !FIXES[node.remark];
    let run = 0;
    return nodes.map((node, at) => {
      if (this.#rows >= MOST_ROWS) return false;
      run = isPlain(node) && !this.#all.checked ? run + 1 : 0;
      if (run > 0 && isPlain(nodes[at + 1])) return false;
      ++this.#rows;
      if (run > 1) return div("plain", count(run, "instruction"));
      const row = this.#row(node);
      return node.children.length === 0 ? row : div(`region ${node.kind}`, row, ...this.#nodes(node.children));
    });
  }

  #row({ text, kind, remark, value, forces }: RegionNode): HTMLElement {
    const explanation = FIXES[remark];
    const row = div(
      remark === "folded" ? "row folded" : "row",
      kind && element("b", {}, kind),
      text.slice(kind.length),
      explanation && Object.assign(span(`badge ${remark}`, remark), { title: explanation }),
      forces.length > 0 && span("badge forces", `forces ${forces.join(", ")}`),
    );
    if (explanation && value) this.#fixed.set(value, { fix: remark, definition: row });
    for (const forced of forces) this.#uses.push([forced, row]);
    return row;
  }

  #drawArrows(): void {
    const arrows = this.#links.map(({ fix, definition, use }, index) => {
      const lane = LANE_PIXELS * (1 + (index % LANES));
      const [from, to] = [startOf(use), startOf(definition)];
      const bend = from[1] > to[1] ? -5 : 5;
      const line = `M${from.join()}H${lane + 5}q-5 0-5 ${bend}V${to[1] - bend}q0 ${bend} 5 ${bend}H${to[0]}`;
      return svg("path", { class: fix, d: `${line}m-5-3.5 5 3.5-5 3.5` });
    });
    fill(this.#arrows, arrows);
  }
}
