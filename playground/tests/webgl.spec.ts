// Chromium judges ES 300 output, which it holds to WebGL 2's rules.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";

import { expect, type Page, test } from "@playwright/test";

import { vertexShaderFor } from "../src/preview/vertex_shader";
import { assemble, root, Sheen } from "./node";

const corpus = process.env.SHEEN_CORPUS ?? `${root}../shared/corpus`;
const sheen = await Sheen.create();
const readFile = (path: string) => (existsSync(path) ? readFileSync(path) : undefined);

interface Program {
  name: string;
  vertex: string;
  fragment: string;
}

/** With a partner to link it to, or nothing if sheen refuses it. */
function programsOf(name: string, source: Uint8Array, flags: string[] = []): Program[] {
  return ["-O0", "-O"].flatMap((level) => {
    const shader = sheen.load({ name, source, flags: [...flags, level], readFile });
    const { ok, text, reflection } = shader.emit({ target: "essl-300", reflect: true });
    shader.free();
    const isVertex = reflection?.entryPoints?.[0]?.mode === "vert";
    const pair = isVertex
      ? { vertex: text, fragment: "#version 300 es\nvoid main() {}" }
      : { vertex: vertexShaderFor(text).text, fragment: text };
    return ok ? [{ name: `${basename(name)} ${level}`, ...pair }] : [];
  });
}

function rejections(page: Page, programs: Program[]) {
  return page.evaluate((programs) => {
    const gl = document.createElement("canvas").getContext("webgl2");
    if (!gl) throw new Error("there is no WebGL 2");
    for (const extension of gl.getSupportedExtensions() ?? []) gl.getExtension(extension);
    return programs.flatMap(({ name, vertex, fragment }) => {
      const program = gl.createProgram();
      const logs = [vertex, fragment].map((text, index) => {
        const shader = gl.createShader(index === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER) as WebGLShader;
        gl.shaderSource(shader, text);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
        gl.deleteShader(shader);
        return gl.getShaderParameter(shader, gl.COMPILE_STATUS) ? "" : gl.getShaderInfoLog(shader);
      });
      gl.linkProgram(program);
      const log = logs.join("") || gl.getProgramInfoLog(program);
      const isLinked = gl.getProgramParameter(program, gl.LINK_STATUS);
      gl.deleteProgram(program);
      return isLinked ? [] : [`${name}: ${log}`];
    });
  }, programs);
}

test("the judge rejects what only WebGL forbids", async ({ page }) => {
  const fragment = "#version 300 es\nvoid main() { int webgl_a = 1; }";
  const found = await rejections(page, [{ name: "seeded", vertex: vertexShaderFor(fragment).text, fragment }]);
  expect(found).toEqual([expect.stringContaining("webgl_")]);
});

test("WebGL 2 accepts the shaders in shaders/", async ({ page }) => {
  const paths = readdirSync(`${root}shaders`).map((name) => `${root}shaders/${name}`);
  const programs = paths.flatMap((path) => programsOf(path, readFileSync(path)));
  expect(programs.length).toBeGreaterThanOrEqual(10);
  expect(await rejections(page, programs)).toEqual([]);
});

test("WebGL 2 accepts all that sheen emits for it from the corpus", async ({ page }) => {
  test.skip(!existsSync(`${corpus}/MANIFEST.tsv`), "there is no corpus");
  test.setTimeout(600_000);
  const rows = readFileSync(`${corpus}/MANIFEST.tsv`, "utf8").trimEnd().split("\n").slice(1);
  const programs = rows.flatMap((row) => {
    const [file = "", stage = "", environment = "", entry = ""] = row.split("\t");
    if (stage !== "vert" && stage !== "frag") return [];
    const path = `${corpus}/${file}`;
    if (file.startsWith("spvasm/")) return programsOf(path, assemble(readFileSync(path, "utf8"), environment));
    const flags = ["-x", file.slice(0, 4), "-S", stage, "-e", entry, "--target-env", environment];
    return programsOf(path, readFileSync(path), flags);
  });
  console.log(`${programs.length} outputs, at -O0 and -O`);
  expect(programs.length).toBeGreaterThan(900);
  expect(await rejections(page, programs)).toEqual([]);
});
