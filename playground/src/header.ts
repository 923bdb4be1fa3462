// The bar at the top: examples and drafts, opening, sharing and the theme.

import { type Child, div, element, fill, icon, iconButton, option, select, span } from "./dom";
import { listDrafts } from "./workspace/drafts";
import { exampleNames } from "./workspace/examples";

const THEME = "sheen.theme";
const DELETE = "delete";

export interface HeaderEvents {
  openExample(name: string): void;
  openDraft(key: string): void;
  deleteDraft(): void;
  openFiles(files: File[]): void;
  share(): void;
}

/** It follows the system until it is pressed. */
function themeButton(): HTMLElement {
  const { style } = document.documentElement;
  const storage = (): Storage | undefined => (navigator.cookieEnabled ? localStorage : undefined);
  style.colorScheme = storage()?.getItem(THEME) ?? "";
  return iconButton("theme", "Switch between light and dark", () => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    storage()?.setItem(THEME, style.colorScheme);
  });
}

function menu(label: string, choose: (value: string) => void): [HTMLSelectElement, (items: Child[]) => void] {
  const node = select(label, (value) => {
    node.value = "";
    choose(value);
  });
  const offer = (items: Child[]): void => {
    fill(node, [element("option", { value: "", hidden: true }, label), ...items]);
    node.hidden = items.length === 0;
  };
  return [node, offer];
}

export class Header {
  readonly element: HTMLElement;
  readonly #offerDrafts: (items: Child[]) => void;

  constructor(events: HeaderEvents) {
    const [examples, offerExamples] = menu("Examples", (name) => events.openExample(name));
    offerExamples(exampleNames.map((name) => option(name)));
    const [drafts, offerDrafts] = menu("Drafts", (key) => {
      if (key === DELETE) events.deleteDraft();
      else events.openDraft(key);
    });
    this.#offerDrafts = offerDrafts;

    const chooser = element("input", { type: "file", multiple: true, hidden: true });
    chooser.onchange = () => {
      events.openFiles([...(chooser.files ?? [])]);
      chooser.value = "";
    };
    const open = element(
      "button",
      { title: "Open GLSL, HLSL or SPIR-V, or drop it on the page" },
      icon("open"),
      "Open",
    );
    open.onclick = () => chooser.click();
    const share = element(
      "button",
      { className: "primary", title: "Copy a link to all of this" },
      icon("link"),
      "Share",
    );
    share.onclick = () => events.share();
    this.element = element(
      "header",
      {},
      element("h1", {}, span("orb"), "sheen", span("subtitle", " playground")),
      element("p", { className: "tagline" }, "One shader, every target. Nothing leaves your browser."),
      div("actions", examples, drafts, open, chooser, share, themeButton()),
    );
  }

  listDrafts(isInDraft: boolean): void {
    const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
    const drafts = listDrafts().map(({ key, name, started }) => option(key, `${name}, ${when.format(started)}`));
    this.#offerDrafts(isInDraft ? [...drafts, option(DELETE, "Delete the open draft…")] : drafts);
  }
}
