import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { expect, test } from "@playwright/test";

import { assemble, built, disassemble, root, runNative, Shader, Sheen } from "./node";
import { fragment } from "./playground";

const sheen = await Sheen.create();
const showcase = readdirSync(`${root}shaders`).filter((name) => /\.(vert|frag|comp|hlsl)$/.test(name));
const readFile = (path: string) =>
  existsSync(`${root}shaders/${path}`) ? readFileSync(`${root}shaders/${path}`) : undefined;
const load = (name: string, flags: string[] = []) =>
  sheen.load({ name, source: readFile(name) ?? "", readFile, flags });

test("the module is at most 1.2 MB gzipped", () => {
  expect(gzipSync(readFileSync(`${built}sheen.wasm`)).length).toBeLessThanOrEqual(1_200_000);
});

test("it gives the native program's bytes", () => {
  for (const name of showcase) {
    const shader = load(name);
    for (const target of ["spirv", "glsl", "hlsl", "msl"]) {
      const native = runNative(name, "-t", target, "-o", "-").toString("latin1");
      expect(Buffer.from(shader.emit({ target }).bytes).toString("latin1"), `${name} as ${target}`).toBe(native);
    }
    shader.free();
  }
});

test("it spells floats as the native program does", () => {
  const floats = "0.1 1e-4 9.9e-5 123456789.0 1e9 1e10 3.4028235e38 1.17549435e-38 7.038531e-26 -16777216.0".split(" ");
  const body = [...floats, "1e300lf", "0.1lf"].map((value) => `colour += float(colour.x * ${value});`).join("\n");
  const source = fragment(`colour = gl_FragCoord;\n${body}`);
  const native = execFileSync(`${root}build/sheen`, ["-", "-S", "frag", "-t", "glsl"], { input: source }).toString();
  expect(sheen.load({ name: "a.frag", source }).emit({ target: "glsl" }).text).toBe(native);
});

test("it specialises, reflects and links", () => {
  const uber = load("uber.frag");
  expect(uber.constants).toContainEqual({ name: "TOON_BANDS", id: 6, type: "float", defaultValue: 4 });
  expect(uber.includes).toEqual(["brdf.glsl", "common.glsl"]);
  const output = uber.emit({ target: "msl", specialisations: { HAS_FOG: true, 6: 2.5 }, reflect: true });
  const native = ["uber.frag", "-t", "msl", "--spec=HAS_FOG=true", "--spec=6=2.5"];
  expect(output.text).toBe(runNative(...native).toString());
  expect(output.reflection).toEqual(JSON.parse(runNative(...native, "--reflect").toString()));

  const linked = Shader.emitLinked([load("pbr.vert"), load("pbr.frag")], { target: "hlsl" });
  expect(linked.map(({ ok }) => ok)).toEqual([true, true]);
  expect(Shader.emitLinked([load("pbr.vert"), uber])[0]?.ok).toBe(false);
});

test("wrong input gives diagnostics", () => {
  const wrong = sheen.load({ name: "é.frag", source: fragment("colour = nowhere;") });
  expect(wrong.diagnostics[0]).toMatchObject({ isError: true, file: "é.frag", line: 5 });
  expect(wrong.emit().ok).toBe(false);
  expect(sheen.load({ name: "a.frag", source: '#include "b.glsl"\n' }).missingIncludes).toEqual(["b.glsl"]);
  expect(load("pbr.frag", ["--cache=a"]).diagnostics[0]?.message).toContain("needs a disk");
  expect(load("pbr.frag").emit({ target: "wgsl" }).diagnostics[0]?.message).toContain("unknown target");
  wrong.free();
  expect(() => wrong.emit()).toThrow("freed");
});

test("it starts afresh after running out of stack", () => {
  const before = load("pbr.frag");
  const deep = fragment(`colour = gl_FragCoord${" + colour".repeat(100_000)};`);
  expect(() => sheen.load({ name: "a.frag", source: deep })).toThrow();
  expect(() => before.emit()).toThrow("load it again");
  expect(load("pbr.frag").emit().ok).toBe(true);
});

test("it works in a page by itself", async ({ page }) => {
  await page.goto("module/package.json");
  const text = await page.evaluate(async (source) => {
    const { Sheen } = await import(new URL("sheen.js", location.href).href);
    return (await Sheen.create()).load({ name: "a.frag", source }).emit({ target: "essl" }).text;
  }, fragment("colour = vec4(0.25);"));
  expect(text).toContain("colour = vec4(0.25);");
});

test("spirv-as reads the assembly back as the same module", () => {
  // Assembling numbers the ids afresh, which both sides go through.
  const renumbered = (text: string) => assemble(text, "spv1.3");
  for (const name of showcase) {
    const { bytes } = load(name, ["-g"]).emit();
    const reference = execFileSync("spirv-dis", ["-"], { input: bytes }).toString();
    expect(renumbered(disassemble(bytes).lines.join("\n")).equals(renumbered(reference)), name).toBe(true);
  }
});

test("the assembly keeps every bit of a number, in either byte order", () => {
  const constants = [
    ["%float16", "0x1.8p-3 0x1p+16 0x3p-24"],
    ["%float", "0.1 -0 0x1p+128 -0x1.8p+128 0x1p-149 3.4028235e+38"],
    ["%float64", "0.1 1e+300"],
    ["%int", "-2147483648"],
    ["%uint64", "18446744073709551615"],
  ].flatMap(([type, values = ""]) => values.split(" ").map((value) => `OpConstant ${type} ${value}`));
  const bytes = assemble(`%h = OpTypeFloat 16 %float = OpTypeFloat 32 %float64 = OpTypeFloat 64 %int = OpTypeInt 32 1
    %uint64 = OpTypeInt 64 0 ${constants.map((line, at) => `%c${at} = ${line.replace("%float16", "%h")}`).join("\n")}`);
  for (const ordered of [bytes, Buffer.from(bytes).swap32()]) {
    expect(
      disassemble(ordered)
        .lines.slice(6)
        .map((line) => line.split(" = ")[1]),
    ).toEqual(constants);
  }
  expect(disassemble(bytes.subarray(0, -4)).lines.at(-1)).toContain("damaged");
});
