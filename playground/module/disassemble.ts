// SPIR-V as the assembly that spirv-as reads, with ids named after what they are.

import { enums, extendedSets, instructions, masks } from "./grammar.js";

export interface Assembly {
  lines: string[];
  /** The byte at which each line's instruction begins. */
  offsets: number[];
}

interface NumberType {
  kind: "int" | "uint" | "float";
  bits: number;
}

const MAGIC = 0x07230203;
const HEADER_WORDS = 5;
const RESULT_COLUMNS = 16;
const WORD: NumberType = { kind: "uint", bits: 32 };
const PAIRS: Partial<Record<string, string[]>> = {
  PairLiteralIntegerIdRef: ["LiteralContextDependentNumber", "Id"],
  PairIdRefLiteralInteger: ["Id", "LiteralInteger"],
  PairIdRefIdRef: ["Id", "Id"],
};

const decoder = new TextDecoder();

export function isSpirv(bytes: Uint8Array): boolean {
  if (bytes.length < 4) return false;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  return view.getUint32(0, true) === MAGIC || view.getUint32(0, false) === MAGIC;
}

function wordsOf(bytes: Uint8Array): Uint32Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const isLittleEndian = view.getUint32(0, true) === MAGIC;
  return new Uint32Array(bytes.length >> 2).map((_, index) => view.getUint32(4 * index, isLittleEndian));
}

/** The shortest decimal that gives the value back. Halves, denormals, infinities and NaN are in hexadecimal. */
function floatText(bits: bigint, width: number): string {
  const fractionBits = width === 16 ? 10 : width === 32 ? 23 : 52;
  const bias = 2 ** (width - fractionBits - 2) - 1;
  const sign = bits >> BigInt(width - 1) ? "-" : "";
  const exponent = Number(BigInt.asUintN(width - 1, bits) >> BigInt(fractionBits)) - bias;
  const fraction = BigInt.asUintN(fractionBits, bits);
  if (exponent === -bias)
    return fraction === 0n ? `${sign}0` : `${sign}0x${fraction.toString(16)}p${1 - bias - fractionBits}`;
  if (exponent > bias || width === 16) {
    const digits = Math.ceil(fractionBits / 4);
    const hex = (fraction << BigInt(4 * digits - fractionBits)).toString(16).padStart(digits, "0");
    return `${sign}0x${`1.${hex}`.replace(/\.?0*$/, "")}p${exponent < 0 ? "" : "+"}${exponent}`;
  }
  const value = (1 + Number(fraction) / 2 ** fractionBits) * 2 ** exponent;
  let precision = 1;
  while (width === 32 && Math.fround(Number(value.toPrecision(precision))) !== value) ++precision;
  return sign + String(width === 32 ? Number(value.toPrecision(precision)) : value);
}

/** An id is a number, until all names are known. */
type Operand = string | number;

interface Instruction {
  op: string;
  type?: number;
  result?: number;
  operands: Operand[];
}

class Decoder {
  readonly #numberTypes = new Map<number, NumberType>(); // of types, and of values too
  readonly #sets = new Map<number, string>();
  #words: Uint32Array = new Uint32Array();
  #at = 0;
  #current: Instruction = { op: "", operands: [] };

  decode(words: Uint32Array): Instruction {
    this.#words = words;
    this.#at = 0;
    const [op, ...kinds] = instructions[this.#next() & 0xffff]?.split(" ") ?? [`!${words[0]}`];
    const instruction: Instruction = (this.#current = { op: op ?? "", operands: [] });
    this.#readAll(kinds);
    while (this.#hasMore) instruction.operands.push(`!${this.#next()}`);
    this.#remember(instruction);
    return instruction;
  }

  #remember({ op, type = 0, result = 0, operands: [first, second] }: Instruction): void {
    const kind = op === "OpTypeFloat" ? "float" : second === "1" ? "int" : "uint";
    const isNumberType = (op === "OpTypeInt" || op === "OpTypeFloat") && Number(first) <= 64;
    const numberType: NumberType | undefined = isNumberType
      ? { kind, bits: Number(first) }
      : this.#numberTypes.get(type);
    if (numberType) this.#numberTypes.set(result, numberType);
    if (op === "OpExtInstImport") this.#sets.set(result, String(first).slice(1, -1));
  }

  get #hasMore(): boolean {
    return this.#at < this.#words.length;
  }

  #next(): number {
    return this.#words[this.#at++] ?? 0;
  }

  #readAll(kinds: readonly string[]): void {
    for (const kind of kinds) {
      if (kind.endsWith("*")) while (this.#hasMore) this.#read(kind.slice(0, -1));
      else if (this.#hasMore) this.#read(kind);
    }
  }

  #read(kind: string): void {
    const { operands } = this.#current;
    const pair = PAIRS[kind];
    if (pair) this.#readAll(pair);
    else if (kind === "IdResultType") this.#current.type = this.#next();
    else if (kind === "IdResult") this.#current.result = this.#next();
    else if (kind === "Id") operands.push(this.#next());
    else if (kind === "LiteralString") operands.push(this.#string());
    else if (kind === "LiteralFloat") operands.push(floatText(BigInt(this.#next()), 32));
    else if (kind === "LiteralContextDependentNumber") operands.push(this.#number());
    else if (kind === "LiteralSpecConstantOpInteger") this.#specConstantOp();
    else this.#enumerant(kind);
  }

  #string(): string {
    const rest = new Uint8Array(
      this.#words.buffer,
      this.#words.byteOffset + 4 * this.#at,
      4 * (this.#words.length - this.#at),
    );
    const length = rest.includes(0) ? rest.indexOf(0) : rest.length;
    this.#at += (length >> 2) + 1;
    return `"${decoder.decode(rest.subarray(0, length)).replace(/["\\]/g, "\\$&")}"`;
  }

  /** It has the type of the instruction, or of a switch's selector. */
  #number(): string {
    const { kind, bits } = this.#numberTypes.get(this.#current.type ?? Number(this.#current.operands[0])) ?? WORD;
    const value = BigInt(this.#next()) | (bits > 32 ? BigInt(this.#next()) << 32n : 0n);
    if (kind === "float" && [16, 32, 64].includes(bits)) return floatText(value, bits);
    return String(kind === "int" ? BigInt.asIntN(bits, value) : value);
  }

  #specConstantOp(): void {
    const opcode = this.#next();
    const [op, ...kinds] = instructions[opcode]?.split(" ") ?? [];
    this.#current.operands.push(op?.slice(2) ?? `!${opcode}`);
    this.#readAll(kinds.slice(2));
  }

  #enumerant(kind: string): void {
    const { operands } = this.#current;
    const word = this.#next();
    const bits = Array.from({ length: masks[kind] ? 32 : 0 }, (_, bit) => (word & (1 << bit)) >>> 0).filter(Boolean);
    const set = kind === "LiteralExtInstInteger" ? this.#sets.get(Number(operands[0])) : undefined;
    const table = masks[kind] ?? enums[kind] ?? extendedSets.get(set ?? "");
    const rows = (bits.length > 0 ? bits : [word]).map((value) => table?.[value]?.split(" ") ?? []);
    const isKnown = rows.every((row) => row.length > 0);
    operands.push(isKnown ? rows.map((row) => row[0]).join("|") : `${table ? "!" : ""}${word}`);
    for (const row of rows) this.#readAll(row.slice(1));
  }
}

class Names {
  readonly #names = new Map<number, string>();
  readonly #uses = new Map<string, number>();

  text(operand: Operand): string {
    return typeof operand === "string" ? operand : `%${this.#of(operand)}`;
  }

  #of(operand: Operand | undefined): string {
    return typeof operand === "number" ? (this.#names.get(operand) ?? String(operand)) : (operand ?? "");
  }

  note(instruction: Instruction): void {
    const id = instruction.result ?? instruction.operands[0];
    const wanted = this.#suggest(instruction);
    if (typeof id !== "number" || !wanted || this.#names.has(id)) return;
    const stem = wanted.slice(0, 48).replace(/\W/g, "_").replace(/^\d/, "_$&");
    let name = stem;
    for (let count = this.#uses.get(stem) ?? 0; this.#uses.has(name); this.#uses.set(stem, count)) {
      name = `${stem}_${++count}`;
    }
    this.#uses.set(name, 0);
    this.#names.set(id, name);
  }

  #suggest({ op, type, operands }: Instruction): string | undefined {
    const [first, second = "", third] = operands.slice(0, 3).map((operand) => this.#of(operand));
    const width = first === "32" ? "" : first;
    switch (op) {
      case "OpName":
        return second.slice(1, -1);
      case "OpDecorate":
        return second === "BuiltIn" ? `gl_${third}` : undefined;
      case "OpExtInstImport":
        return first?.slice(1, -1);
      case "OpTypeInt":
        return `${second === "1" ? "int" : "uint"}${width}`;
      case "OpTypeFloat":
        return `float${width}`;
      case "OpTypeVector":
        return `v${second}${first}`;
      case "OpTypeMatrix":
        return `mat${second}${first}`;
      case "OpTypeArray":
        return `arr_${first}_${second}`;
      case "OpTypePointer":
        return `ptr_${first}_${second}`;
      case "OpConstant":
        return `${this.#of(type)}_${first?.replace("-", "n")}`;
      case "OpConstantTrue":
      case "OpConstantFalse":
        return op.slice("OpConstant".length).toLowerCase();
      default:
        return op.startsWith("OpType") ? op.slice("OpType".length).toLowerCase() : undefined;
    }
  }
}

/** Takes either byte order. What the grammar does not know is given as numbers. */
export function disassemble(bytes: Uint8Array): Assembly {
  if (!isSpirv(bytes)) throw new Error("this is not SPIR-V: it does not start with the magic number");
  const words = wordsOf(bytes);
  const [, version = 0, , bound = 0] = words;
  const decoded = new Map<number, Instruction>();
  const reader = new Decoder();
  const names = new Names();
  let at = HEADER_WORDS;
  for (let size; (size = (words[at] ?? 0) >>> 16) > 0 && at + size <= words.length; at += size) {
    const instruction = reader.decode(words.subarray(at, at + size));
    names.note(instruction);
    decoded.set(4 * at, instruction);
  }

  const assembly = { lines: [`; SPIR-V ${version >> 16}.${(version >> 8) & 0xff}, ids below ${bound}`], offsets: [0] };
  const add = (offset: number, line: string): void => {
    assembly.lines.push(line);
    assembly.offsets.push(offset);
  };
  for (const [offset, { op, type, result, operands }] of decoded) {
    if (op === "OpFunction") add(offset, "");
    const head = result === undefined ? "" : `${names.text(result)} = `;
    const tail = (type === undefined ? operands : [type, ...operands]).map((operand) => ` ${names.text(operand)}`);
    for (const line of `${head.padStart(RESULT_COLUMNS)}${op}${tail.join("")}`.split("\n")) add(offset, line);
  }
  if (at < words.length) add(4 * at, "; the rest is damaged");
  return assembly;
}
