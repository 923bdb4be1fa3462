// sheen for a page, a worker or Node. It follows sheen.h, whose structs grow only at their ends.

import type { Reflection } from "./reflection.js";
import { bytesOf, type FileReader, Runtime } from "./runtime.js";

export type * from "./reflection.js";
export type { FileReader };

export interface Diagnostic {
  isError: boolean;
  file: string;
  /** 0 if unknown. */
  line: number;
  message: string;
  /** All of it, with the source line, as the command line prints it. */
  text: string;
}

/** A specialisation constant. */
export interface Constant {
  name: string;
  id: number;
  type: string;
  defaultValue: number;
}

/** A line of source, and the byte at which some code that was made from it begins. */
export interface Origin {
  offset: number;
  file: string;
  line: number;
}

export interface Target {
  name: string;
  extension: string;
  isText: boolean;
}

export interface LoadOptions {
  /** Gives the stage and the language, as in "a.frag" or "a.vert.hlsl". */
  name: string;
  /** GLSL, HLSL or SPIR-V. */
  source: string | Uint8Array;
  /** As on the command line. */
  flags?: readonly string[];
  /** For #include. */
  readFile?: FileReader;
}

export interface EmitOptions {
  /** "spirv" by default. */
  target?: string;
  /** By name or id. */
  specialisations?: Readonly<Record<string, number | boolean>>;
  flags?: readonly string[];
  reflect?: boolean;
  mapSource?: boolean;
}

export interface Output {
  ok: boolean;
  diagnostics: Diagnostic[];
  bytes: Uint8Array<ArrayBuffer>;
  /** Empty for SPIR-V. */
  text: string;
  reflection: Reflection | undefined;
  origins: Origin[];
  /** From --dump-after and --time-passes. */
  log: string;
}

const RESULT = ["status", "diagnostics", "diagnosticCount"] as const;
const SHADER = [
  ...RESULT,
  ...(["includes", "includeCount", "missing", "missingCount", "constants", "constantCount", "log"] as const),
];
const OUTPUT = [...RESULT, "code", "size", "reflection", "json", "log", "origins", "originCount"] as const;
const CONSTANT_BYTES = 32;
const REFLECT_JSON = 2;

function readDiagnostics(runtime: Runtime, result: Record<(typeof RESULT)[number], number>): Diagnostic[] {
  const fields = ["isError", "file", "line", "message", "text"] as const;
  return runtime.structs(result.diagnostics, result.diagnosticCount, fields).map((raw) => ({
    isError: raw.isError !== 0,
    file: runtime.string(raw.file),
    line: raw.line,
    message: runtime.string(raw.message),
    text: runtime.string(raw.text),
  }));
}

function readConstant(runtime: Runtime, address: number): Constant {
  const raw = runtime.struct(address, ["name", "id", "variable", "type"]);
  const type = runtime.string(runtime.struct(raw.type, ["kind", "name"]).name);
  return { name: runtime.string(raw.name), id: raw.id, type, defaultValue: runtime.double(address + 24) };
}

function copyEmitOptions(runtime: Runtime, options: EmitOptions): number {
  const values = Object.entries(options.specialisations ?? {}).map(([name, value]) => `--spec=${name}=${value}`);
  const flags = runtime.copyStrings([...(options.flags ?? []), ...values]);
  const target = runtime.copy(options.target ?? "spirv");
  const reflect = options.reflect ? REFLECT_JSON : 0;
  return runtime.copyOptions([target, 0, 0, ...flags, reflect, options.mapSource ? 1 : 0]);
}

function takeOutput(runtime: Runtime, address: number, { target = "spirv" }: EmitOptions): Output {
  const raw = runtime.struct(address, OUTPUT);
  const files = new Map<number, string>();
  const origins = runtime.structs(raw.origins, raw.originCount, ["offset", "file", "line"]).map((origin) => {
    const file = files.get(origin.file) ?? runtime.string(origin.file);
    files.set(origin.file, file);
    return { offset: origin.offset, file, line: origin.line };
  });
  const output = {
    ok: raw.status === 0,
    diagnostics: readDiagnostics(runtime, raw),
    bytes: runtime.bytes(raw.code, raw.size).slice(),
    text: raw.code === 0 || target.startsWith("spirv") ? "" : runtime.string(raw.code),
    reflection: raw.json === 0 ? undefined : (JSON.parse(runtime.string(raw.json)) as Reflection),
    origins,
    log: runtime.string(raw.log),
  };
  runtime.c.sheen_free_output(address);
  return output;
}

/** A shader that has been read and optimised. Free it when it is no longer needed, even if it did not load. */
export class Shader {
  readonly ok: boolean;
  readonly diagnostics: Diagnostic[];
  readonly includes: string[];
  /** The paths that were tried in vain. */
  readonly missingIncludes: string[];
  readonly constants: Constant[];
  readonly log: string;
  readonly #runtime: Runtime;
  #address: number;

  /** Use `Sheen.load`. */
  constructor(runtime: Runtime, address: number) {
    const raw = runtime.struct(address, SHADER);
    const strings = (list: number, count: number) => runtime.words(list, count).map((path) => runtime.string(path));
    this.#runtime = runtime;
    this.#address = address;
    this.ok = raw.status === 0;
    this.diagnostics = readDiagnostics(runtime, raw);
    this.includes = strings(raw.includes, raw.includeCount);
    this.missingIncludes = strings(raw.missing, raw.missingCount);
    this.constants = Array.from({ length: raw.constantCount }, (_, index) =>
      readConstant(runtime, raw.constants + CONSTANT_BYTES * index),
    );
    this.log = runtime.string(raw.log);
  }

  #checkAlive(): void {
    if (this.#address === 0) throw new Error("the shader has been freed");
    if (this.#runtime.isBroken) throw new Error("the shader was lost when sheen trapped; load it again");
  }

  /** Makes one variant for one target. */
  emit(options: EmitOptions = {}): Output {
    this.#checkAlive();
    const runtime = this.#runtime;
    return runtime.call(() =>
      takeOutput(runtime, runtime.c.sheen_emit(this.#address, copyEmitOptions(runtime, options)), options),
    );
  }

  /** The same for the stages of one pipeline, which then share their slots and varyings. */
  static emitLinked(stages: readonly Shader[], options: EmitOptions = {}): Output[] {
    if (stages[0] === undefined) return [];
    const runtime = stages[0].#runtime;
    for (const stage of stages) {
      stage.#checkAlive();
      if (stage.#runtime !== runtime) throw new Error("linked stages must come from one Sheen");
    }
    return runtime.call(() => {
      const shaders = runtime.copyWords(stages.map((stage) => stage.#address));
      const each = runtime.copyWords(stages.map(() => copyEmitOptions(runtime, options)));
      const outputs = runtime.copyWords(stages.map(() => 0));
      runtime.c.sheen_emit_linked(shaders, each, stages.length, outputs);
      return runtime.words(outputs, stages.length).map((output) => takeOutput(runtime, output, options));
    });
  }

  free(): void {
    if (!this.#runtime.isBroken) this.#runtime.c.sheen_free_shader(this.#address);
    this.#address = 0;
  }
}

/** Takes a file URL in Node. */
export async function fetchModule(url: URL): Promise<WebAssembly.Module> {
  if (url.protocol === "file:") return WebAssembly.compile(process.getBuiltinModule("fs").readFileSync(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href} gave status ${response.status}`);
  // Streaming would need the host to know WebAssembly's media type.
  return WebAssembly.compile(await response.arrayBuffer());
}

/**
 * The compiler. A wrong shader gives diagnostics. Only running out of the engine's stack or memory throws; shaders
 * that were loaded before are then lost, and the next load starts afresh.
 */
export class Sheen {
  readonly #module: WebAssembly.Module;
  #current: Runtime;

  /** By default the module is the sheen.wasm beside this file. */
  static async create(url = new URL(/* @vite-ignore */ "sheen.wasm", import.meta.url)): Promise<Sheen> {
    return new Sheen(await fetchModule(url));
  }

  constructor(module: WebAssembly.Module) {
    this.#module = module;
    this.#current = new Runtime(module);
  }

  get #runtime(): Runtime {
    if (this.#current.isBroken) this.#current = new Runtime(this.#module);
    return this.#current;
  }

  get version(): string {
    return this.#runtime.string(this.#runtime.c.sheen_version());
  }

  get targets(): Target[] {
    const runtime = this.#runtime;
    return runtime.call(() => {
      const targets: Target[] = [];
      const result = runtime.copy(new Uint8Array(24));
      for (;;) {
        runtime.c.sheen_target_at(result, targets.length);
        const { extension, isText } = runtime.struct(result + 16, ["extension", "isText"]);
        if (extension === 0) return targets;
        targets.push({ name: runtime.string(result), extension: runtime.string(extension), isText: isText !== 0 });
      }
    });
  }

  load({ name, source, flags = [], readFile }: LoadOptions): Shader {
    const runtime = this.#runtime;
    runtime.readFile = readFile ?? (() => undefined);
    return runtime.call(() => {
      const bytes = bytesOf(source);
      const input = [runtime.copy(name), runtime.copy(bytes), bytes.length];
      const options = runtime.copyOptions([...input, ...runtime.copyStrings(flags), runtime.c.hostFileReader(), 0]);
      return new Shader(runtime, runtime.c.sheen_load(options));
    });
  }
}
