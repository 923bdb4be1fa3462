// All that the user has entered: what a draft keeps and a link shares.

export interface SourceFile {
  name: string;
  text: string;
}

export const VIEWS = ["code", "reflection", "passes", "regions"] as const;

export interface PaneChoice {
  view: (typeof VIEWS)[number];
  target: string;
}

export interface Workspace {
  main: SourceFile;
  /** Stands in for the main file's text. */
  spirv?: Uint8Array;
  includes: SourceFile[];
  optimises: boolean;
  /** Flags, as typed. */
  options: string;
  /** The specialisation constants that are fixed, by name, or by id if they have none. */
  constants: Map<string, number>;
  /** The preview's values, by path. */
  uniforms: Map<string, number[]>;
  panes: [PaneChoice, PaneChoice];
  /** It is nowhere else, so replacing it must not lose it. */
  isEdited: boolean;
}

export function newWorkspace(main: SourceFile, rest: Partial<Workspace> = {}): Workspace {
  const panes: Workspace["panes"] = [
    { view: "code", target: "hlsl" },
    { view: "code", target: "msl" },
  ];
  const blank = { includes: [], optimises: true, options: "", constants: new Map(), uniforms: new Map() };
  return { main, ...blank, panes, isEdited: false, ...rest };
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

export function serialise({ spirv, constants, uniforms, ...rest }: Workspace): string {
  return JSON.stringify({
    ...rest,
    spirv: spirv && toBase64(spirv),
    constants: [...constants],
    uniforms: [...uniforms],
  });
}

function check(isRight: boolean): asserts isRight {
  if (!isRight) throw new Error("it is not a workspace of this playground");
}

function fields(value: unknown): Record<string, unknown> {
  check(typeof value === "object" && value !== null);
  return value as Record<string, unknown>;
}

function text(value: unknown): string {
  check(typeof value === "string");
  return value;
}

function number(value: unknown): number {
  check(typeof value === "number");
  return value;
}

function list<T>(value: unknown, read: (item: unknown) => T): T[] {
  check(Array.isArray(value));
  return value.map(read);
}

function map<T>(value: unknown, read: (item: unknown) => T): Map<string, T> {
  return new Map(list(value, (entry) => [text(fields(entry)[0]), read(fields(entry)[1])]));
}

function file(value: unknown): SourceFile {
  return { name: text(fields(value).name), text: text(fields(value).text) };
}

function pane(value: unknown): PaneChoice {
  const view = VIEWS.find((known) => known === fields(value).view);
  check(view !== undefined);
  return { view, target: text(fields(value).target) };
}

/** The text may come from anyone. */
export function deserialise(json: string): Workspace {
  const saved = fields(JSON.parse(json));
  return {
    main: file(saved.main),
    spirv: saved.spirv === undefined ? undefined : fromBase64(text(saved.spirv)),
    includes: list(saved.includes, file),
    optimises: saved.optimises !== false,
    options: text(saved.options),
    constants: map(saved.constants, number),
    uniforms: map(saved.uniforms, (values) => list(values, number)),
    panes: [pane(fields(saved.panes)[0]), pane(fields(saved.panes)[1])],
    isEdited: saved.isEdited === true,
  };
}
