// One instance of sheen.wasm: its imports, and the reading and writing of C data in its memory.

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(address: number): void;
  hostFileReader(): number;
  sheen_load(options: number): number;
  sheen_free_shader(shader: number): void;
  sheen_emit(shader: number, options: number): number;
  sheen_emit_linked(shaders: number, options: number, count: number, outputs: number): void;
  sheen_free_output(output: number): void;
  sheen_version(): number;
  sheen_target_at(result: number, index: number): void;
}

/** Gives a file's contents, or nothing if there is no such file. */
export type FileReader = (path: string) => string | Uint8Array | undefined;

const NO_SUCH_FILE = 44; // WASI's ENOENT
const NOT_IMPLEMENTED = 52; // and its ENOSYS

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function bytesOf(data: string | Uint8Array): Uint8Array {
  return typeof data === "string" ? encoder.encode(data) : data;
}

export class Runtime {
  readonly c: Exports;
  /** After a trap its memory may be in any state. */
  isBroken = false;
  readFile: FileReader | undefined;
  #temporaries: number[] = [];

  constructor(module: WebAssembly.Module) {
    const imports: Record<string, WebAssembly.ModuleImports> = {};
    for (const { module: group, name } of WebAssembly.Module.imports(module)) {
      (imports[group] ??= {})[name] = this.#importNamed(name);
    }
    this.c = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    this.c._initialize();
  }

  #importNamed(name: string): (a: number, b: number, c: number, d: number) => number {
    switch (name) {
      case "hostReadFile":
        return (_user, path, data, size) => {
          const contents = this.readFile?.(this.string(path));
          if (contents === undefined) return 0;
          const bytes = bytesOf(contents);
          const address = this.copy(bytes);
          this.#view.setUint32(data, address, true);
          this.#view.setUint32(size, bytes.length, true);
          return 1;
        };
      case "clock_time_get":
        return (_clock, _precision, time) => {
          this.#view.setBigUint64(time, BigInt(Math.round(performance.now() * 1e6)), true);
          return 0;
        };
      case "proc_exit":
        return () => {
          throw new WebAssembly.RuntimeError("aborted");
        };
      default:
        // There are no files, no streams and no environment.
        if (name.startsWith("__syscall_")) return () => -NO_SUCH_FILE;
        if (/^(fd_|environ_|emscripten_notify_)/.test(name)) return () => NOT_IMPLEMENTED;
        throw new Error(`sheen.wasm imports ${name}, which this wrapper does not have`);
    }
  }

  // Growing the memory replaces its buffer, so no view is kept.
  get #view(): DataView {
    return new DataView(this.c.memory.buffer);
  }

  /** Runs `work`, and then frees what it has copied in. */
  call<T>(work: () => T): T {
    try {
      const result = work();
      for (const address of this.#temporaries.splice(0)) this.c.free(address);
      return result;
    } catch (error) {
      this.isBroken = true;
      throw error;
    }
  }

  /** Puts a null after the data. */
  copy(data: string | Uint8Array): number {
    const bytes = bytesOf(data);
    const address = this.c.malloc(bytes.length + 1) >>> 0;
    if (address === 0) throw new WebAssembly.RuntimeError("out of memory");
    this.#temporaries.push(address);
    const room = this.bytes(address, bytes.length + 1);
    room.set(bytes);
    room[bytes.length] = 0;
    return address;
  }

  copyWords(words: readonly number[]): number {
    return this.copy(new Uint8Array(Uint32Array.from(words).buffer));
  }

  /** A struct of words, after a first one that holds its size. */
  copyOptions(words: readonly number[]): number {
    return this.copyWords([4 * (words.length + 1), ...words]);
  }

  /** The pointer and the count. */
  copyStrings(strings: readonly string[]): [number, number] {
    return [this.copyWords(strings.map((text) => this.copy(text))), strings.length];
  }

  bytes(address: number, size: number): Uint8Array {
    return new Uint8Array(this.c.memory.buffer, address, size);
  }

  double(address: number): number {
    return this.#view.getFloat64(address, true);
  }

  string(address: number): string {
    const rest = new Uint8Array(this.c.memory.buffer, address);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** The first fields of a struct. Pointers, sizes, enums and ints are all one word. */
  struct<Field extends string>(address: number, fields: readonly Field[]): Record<Field, number> {
    const words = new Uint32Array(this.c.memory.buffer, address, fields.length);
    const struct = {} as Record<Field, number>;
    fields.forEach((field, index) => (struct[field] = words[index] ?? 0));
    return struct;
  }

  words(address: number, count: number): number[] {
    return [...new Uint32Array(this.c.memory.buffer, address, count)];
  }

  structs<Field extends string>(address: number, count: number, fields: readonly Field[]): Record<Field, number>[] {
    return Array.from({ length: count }, (_, index) => this.struct(address + 4 * fields.length * index, fields));
  }
}
