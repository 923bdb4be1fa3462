// Building the page. Nothing here parses HTML, so a shader's text and names can only ever be shown as text.

export type Child = Node | string | false | undefined;

type Tags = HTMLElementTagNameMap;
type Properties<Tag extends keyof Tags> = Partial<Omit<Tags[Tag], "innerHTML" | "outerHTML" | "style">>;

export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: Properties<Tag> = {},
  ...children: Child[]
): Tags[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  fill(node, children);
  return node;
}

export function fill(parent: Element, children: readonly Child[]): void {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
}

/** Fills it again, and keeps the keyboard's place. */
export function refill(parent: Element, children: readonly Child[]): void {
  const focused = [...parent.children].findIndex((child) => child === document.activeElement);
  fill(parent, children);
  (parent.children[focused] as HTMLElement | undefined)?.focus();
}

export function div(className: string, ...children: Child[]): HTMLDivElement {
  return element("div", { className }, ...children);
}

export function span(className: string, ...children: Child[]): HTMLSpanElement {
  return element("span", { className }, ...children);
}

export function svg(tag: string, attributes: Record<string, string>, ...children: Node[]): SVGElement {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const ICONS = {
  copy: "M6 6h7v8H6zM10 3.5V2H3v8h1",
  download: "M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  open: "M2 13V3.5h4L7.5 5H14v8z",
  link: "M6.5 9.5l3-3M7 4.5l1-1a3 3 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3 3 0 0 1 3.5 8l1-1",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M8 5h5M8 8h6M8 11h5",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3v10M10.5 3v10",
  restart: "M3 8a5 5 0 1 0 1.6-3.7M4 1.8v3h3",
  previous: "M10 3 5 8l5 5",
  next: "M6 3l5 5-5 5",
};

export function icon(name: keyof typeof ICONS): SVGElement {
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

export function iconButton(name: keyof typeof ICONS, label: string, onclick: () => void): HTMLButtonElement {
  return element("button", { className: "quiet", title: label, ariaLabel: label, onclick }, icon(name));
}

export function tab(label: string, isCurrent: boolean, onclick: () => void): HTMLButtonElement {
  return element("button", { className: "tab", ariaPressed: String(isCurrent), onclick }, label);
}

export function option(value: string, label = value): HTMLOptionElement {
  return element("option", { value }, label);
}

export function select(label: string, onchange: (value: string) => void, ...options: Node[]): HTMLSelectElement {
  const node = element("select", { ariaLabel: label, title: label }, ...options);
  node.onchange = () => onchange(node.value);
  return node;
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
