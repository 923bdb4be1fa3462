import { div, element, option, select } from "../dom";
import { formatName, parseName, STAGES } from "../workspace/names";
import type { Workspace } from "../workspace/workspace";

/** How the source is read: its language and stage, which rename it, and flags. */
export function sourceOptions(workspace: Workspace, edit: () => void): HTMLElement {
  const { main } = workspace;
  const choice = (label: string, part: "language" | "stage", choices: Iterable<readonly [string, string]>) => {
    const rename = (value: string): void => {
      main.name = formatName({ ...parseName(main.name), [part]: value });
      edit();
    };
    const node = select(label, rename, ...Array.from(choices, ([value, text]) => option(value, text)));
    node.value = parseName(main.name)[part] ?? "";
    return node;
  };
  const optimises = element("input", { type: "checkbox", checked: workspace.optimises });
  optimises.onchange = () => {
    workspace.optimises = optimises.checked;
    edit();
  };
  const flags = element("input", {
    className: "flags",
    ariaLabel: "Flags",
    value: workspace.options,
    spellcheck: false,
  });
  flags.placeholder = "Flags, such as -DA=1 --fast-math";
  flags.oninput = () => {
    workspace.options = flags.value;
    edit();
  };
  const languages = Object.entries({ glsl: "GLSL", hlsl: "HLSL" });
  return div(
    "toolbar",
    ...(workspace.spirv ? [] : [choice("Language", "language", languages), choice("Stage", "stage", STAGES)]),
    element("label", { className: "check" }, optimises, "Optimise"),
    flags,
  );
}
