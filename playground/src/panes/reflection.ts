import { type Reflection, type Resource, resourceKinds, type Typed, type Varying } from "../../module/reflection";
import type { Compiled } from "../compiler/job";
import { type Child, div, element, fill, span } from "../dom";
import type { Exported, View } from "./view";

type Cell = string | number | boolean | undefined;

interface Row {
  cells: Cell[];
  isUnused?: boolean;
}

function table(caption: string, headings: readonly string[], rows: readonly Row[]): Child {
  const columns = [...headings.keys()].filter((at) => rows.some(({ cells }) => cells[at] !== undefined));
  const row = ({ cells, isUnused }: Row) =>
    element(
      "tr",
      isUnused ? { className: "unused", title: "Not used" } : {},
      ...columns.map((at) => element("td", {}, String(cells[at] ?? ""))),
    );
  const head = element("tr", {}, ...columns.map((at) => element("th", { scope: "col" }, headings[at])));
  return rows.length > 0 && element("table", {}, element("caption", {}, caption), head, ...rows.map(row));
}

function typeName(
  reflection: Reflection,
  { type, array = [], array_size_is_literal, physical_pointer }: Typed,
): string {
  const constant = (id: number) => reflection.specialization_constants?.find((known) => known.variable_id === id)?.name;
  const lengths = array.map((length, at) => (array_size_is_literal?.[at] ? length || "" : (constant(length) ?? "…")));
  const suffix = lengths.reverse().map((length) => `[${length}]`);
  return `${reflection.types?.[type]?.name ?? type}${physical_pointer ? "*" : ""}${suffix.join("")}`;
}

function varyings(reflection: Reflection, caption: string, list: readonly Varying[] = []): Child {
  const rows = list.map((item) => ({
    cells: [item.name, typeName(reflection, item), item.location, item.component, item.semantic],
    isUnused: !item.used,
  }));
  return table(caption, ["Name", "Type", "Location", "Component", "Semantic"], rows);
}

function resourceRow(reflection: Reflection, resource: Resource): Row {
  const kind = resource.descriptor_type ?? (resource.push_constant ? "push constants" : "shader record");
  const place = resource.binding === undefined ? undefined : `${resource.set ?? 0}.${resource.binding}`;
  const slots = resource.slots.map((slot) => `${slot.class} ${slot.index}${slot.space ? ` in ${slot.space}` : ""}`);
  return {
    cells: [
      resource.name,
      typeName(reflection, resource),
      place,
      slots.join(", ") || "none",
      kind.replaceAll("_", " "),
    ],
    isUnused: !resource.used,
  };
}

function structs(reflection: Reflection): Child[] {
  return Object.values(reflection.types ?? {}).map((type) => {
    const rows = (type?.members ?? []).map((member) => {
      const order = member.matrix_stride && `${member.row_major ? "rows" : "columns"} of ${member.matrix_stride}`;
      return {
        cells: [member.name, typeName(reflection, member), member.offset, member.size, member.array_stride, order],
      };
    });
    return table(`struct ${type?.name}`, ["Member", "Type", "Offset", "Size", "Stride", "Matrix"], rows);
  });
}

function tables(reflection: Reflection): Child[] {
  const { entryPoints = [], specialization_constants: constants = [], target } = reflection;
  const resources = resourceKinds.flatMap((kind) => reflection[kind] ?? []);
  return [
    table(
      "Entry points",
      ["Name", "Stage", "Workgroup"],
      entryPoints.map((entry) => ({ cells: [entry.name, entry.mode, entry.workgroup_size_default?.join(" × ")] })),
    ),
    table(
      "Resources",
      ["Name", "Type", "Set.binding", "Slots", "Kind"],
      resources.map((resource) => resourceRow(reflection, resource)),
    ),
    varyings(reflection, "Inputs", reflection.inputs),
    varyings(reflection, "Outputs", reflection.outputs),
    table(
      "Specialisation constants",
      ["Name", "Type", "Id", "Default"],
      constants.map(({ name, type, id, default_value }) => ({ cells: [name, type, id, default_value] })),
    ),
    table(
      "Values from the host",
      ["Name", "Offset", "Set", "Binding"],
      (target.host_values ?? []).map(({ name, offset, set, binding }) => ({ cells: [name, offset, set, binding] })),
    ),
    ...structs(reflection),
  ];
}

/** A target's reflection, as tables. */
export class ReflectionView implements View {
  readonly body = Object.assign(div("tables"), { tabIndex: 0 });
  readonly tools = span("detail");

  show({ outputs }: Compiled, target: string): Exported {
    const reflection = outputs.get(target)?.reflection;
    fill(this.body, reflection ? tables(reflection) : []);
    return { text: `${JSON.stringify(reflection, undefined, 2)}\n`, suffix: ".json" };
  }
}
