// Reads what the target `regions` prints: a line for each region or instruction, indented by its depth, with remarks.

export interface RegionNode {
  text: string;
  /** "loop", "if" and so on; "" for an instruction. */
  kind: string;
  remark: string;
  /** The value that it defines or declares. */
  value: string | undefined;
  /** The values that scoping had to deal with because this uses them. */
  forces: string[];
  children: RegionNode[];
}

const KIND = /^(function|loop|start|while|body|step|if|else|once|switch|case|default|break|continue|declare)\b/;

export function readRegions(text: string): RegionNode[] {
  const roots: RegionNode[] = [];
  const open: RegionNode[] = [];
  for (const line of text.split("\n").filter(Boolean)) {
    const [head = "", ...remarks] = line.trimStart().split("  ; ");
    const forces = remarks.find((remark) => remark.startsWith("forces "));
    const node: RegionNode = {
      text: head,
      kind: KIND.exec(head)?.[0] ?? "",
      remark: remarks.find((remark) => remark !== forces) ?? "",
      value: /^(?:declare )?(%[^\s:]+)/.exec(head)?.[1],
      forces: forces?.slice("forces ".length).split(", ") ?? [],
      children: [],
    };
    open.length = Math.min(open.length, line.search(/\S/) / 2);
    (open.at(-1)?.children ?? roots).push(node);
    open.push(node);
  }
  return roots;
}
