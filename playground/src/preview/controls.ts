// Sliders and colour pickers for uniforms, and switches for specialisation constants.

import type { Constant } from "../../module/sheen";
import { constantKey } from "../compiler/job";
import { type Child, div, element, span } from "../dom";
import { automaticOf, type Field, isColour } from "./fields";

const MOST_CONTROLS = 200;
const COMPONENTS = "xyzw";

function numberBox(label: string, value: number, isWhole: boolean, change: (value: number) => void): HTMLInputElement {
  const box = element("input", { type: "number", ariaLabel: label, step: isWhole ? "1" : "any", value: String(value) });
  box.oninput = () => {
    if (box.validity.valid && Number.isFinite(box.valueAsNumber)) change(box.valueAsNumber);
  };
  return box;
}

/** The slider's range suits the first value. The box beside it takes any. */
function slider(
  label: string,
  type: string,
  first: number,
  isSigned: boolean,
  change: (value: number) => void,
): Node[] {
  if (type === "bool") {
    const box = element("input", { type: "checkbox", ariaLabel: label, checked: first !== 0 });
    box.onchange = () => change(Number(box.checked));
    return [box];
  }
  const isWhole = type.includes("int");
  const reach = Math.max(
    isWhole ? 8 : 1,
    2 ** Math.ceil(Math.log2(Math.abs(first) * (label.endsWith(".a") ? 1 : 1.5))),
  );
  const limits = { min: String(isSigned || first < 0 ? -reach : 0), max: String(reach), step: isWhole ? "1" : "0.01" };
  const range = element("input", { type: "range", ariaLabel: label, ...limits, value: String(first) });
  const box = numberBox(`${label}, as a number`, first, isWhole, (value) => {
    range.valueAsNumber = value;
    change(value);
  });
  range.oninput = () => {
    box.value = range.value;
    change(range.valueAsNumber);
  };
  return [range, box];
}

/** A picker has only colours up to white, so a brighter one keeps its strength in a box beside it. */
function colourPicker(label: string, first: readonly number[], change: (colour: number[]) => void): Node[] {
  let strength = Math.max(1, ...first);
  const digits = first.map((value) =>
    Math.round((255 * Math.max(value, 0)) / strength)
      .toString(16)
      .padStart(2, "0"),
  );
  const picker = element("input", { type: "color", ariaLabel: label, value: `#${digits.join("")}` });
  const report = (): void => {
    change([1, 3, 5].map((at) => (strength * parseInt(picker.value.slice(at, at + 2), 16)) / 255));
  };
  picker.oninput = report;
  const box = numberBox(`${label}, its strength`, strength, false, (value) => {
    strength = value;
    report();
  });
  return [picker, Object.assign(box, { title: "Strength" })];
}

function row(label: string, ...inputs: Child[]): HTMLElement {
  return div("control", Object.assign(span("name", label), { title: label }), ...inputs);
}

function group(title: string, open: boolean, rows: readonly Child[]): HTMLElement {
  return element("details", { open }, element("summary", {}, title), div("rows", ...rows));
}

function fieldRows(field: Field, first: readonly number[], change: (value: number[]) => void): HTMLElement[] {
  const value = [...first];
  const name = field.path.replace(/^.*\./, "");
  const setter = (at: number) => (part: number | number[]) => {
    const parts = [part].flat();
    value.splice(at, parts.length, ...parts);
    change([...value]);
  };
  const hasColour = isColour(field);
  return first.flatMap((part, at) => {
    if (hasColour && at < 3) return at > 0 ? [] : row(name, ...colourPicker(field.path, first.slice(0, 3), setter(0)));
    const suffix = field.rows === 1 ? "" : `.${hasColour ? "a" : COMPONENTS[at]}`;
    const isSigned = field.rows > 1 && !hasColour && field.scalar !== "uint";
    return row(name + suffix, ...slider(field.path + suffix, field.scalar, part, isSigned, setter(at)));
  });
}

/** A group for each block and struct. Those in arrays start closed. */
export function uniformControls(
  fields: readonly Field[],
  valueOf: (field: Field) => number[],
  change: (field: Field, value: number[]) => void,
): HTMLElement[] {
  const groups = new Map<string, Map<string, HTMLElement[]>>();
  for (const field of fields.filter((each) => each.columns === 1 && !automaticOf(each)).slice(0, MOST_CONTROLS)) {
    const owner = field.path.replace(/\.[^.]*$|^[^.]*$/, "") || "uniforms";
    const rows = fieldRows(field, valueOf(field), (value) => change(field, value));
    groups.set(owner, (groups.get(owner) ?? new Map<string, HTMLElement[]>()).set(field.path, rows));
  }
  const all = Array.from(groups, ([owner, rows]) => group(owner, !owner.includes("["), [...rows.values()].flat()));
  return all.sort((a, b) => Number(b.hasAttribute("open")) - Number(a.hasAttribute("open")));
}

/** A constant is left to the pipeline until it is changed or pinned. Then sheen folds it. */
export function constantControls(
  constants: readonly Constant[],
  fixed: Map<string, number>,
  change: () => void,
): HTMLElement[] {
  const controlFor = (constant: Constant): HTMLElement => {
    const key = constantKey(constant);
    let value = fixed.get(key) ?? constant.defaultValue;
    const pin = element(
      "button",
      { className: "pin", ariaLabel: `Fix ${key}`, title: "Fix this constant, so that it folds" },
      "fix",
    );
    const setFixed = (isFixed: boolean): void => {
      if (isFixed) fixed.set(key, value);
      else fixed.delete(key);
      pin.ariaPressed = String(isFixed);
      change();
    };
    const inputs = slider(
      key,
      constant.type,
      Number(value.toPrecision(constant.type === "float" ? 7 : 16)),
      false,
      (given) => {
        value = given;
        setFixed(true);
      },
    );
    const node = row(key, ...inputs, pin);
    pin.ariaPressed = String(fixed.has(key));
    pin.onclick = () => {
      setFixed(!fixed.has(key));
      if (fixed.has(key)) return;
      const afresh = controlFor(constant);
      node.replaceWith(afresh);
      afresh.querySelector("button")?.focus();
    };
    return node;
  };
  const ordered = constants.toSorted((a, b) => a.id - b.id).slice(0, MOST_CONTROLS);
  return constants.length === 0 ? [] : [group("specialisation constants", true, ordered.map(controlFor))];
}
