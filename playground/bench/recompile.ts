// How long the module takes in Chromium, and how large it is. Playwright only provides the browser and the server.

import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { test } from "@playwright/test";

const SHADERS = new URL("../../shaders/", import.meta.url);
const MODULE = new URL("../../build/playground/module/sheen.wasm", import.meta.url);
const ROUNDS = 100;

const sources = readdirSync(SHADERS).map((name) => [name, readFileSync(new URL(name, SHADERS), "utf8")] as const);

/** Runs in the page. Gives the milliseconds of each round, of which the first also starts glslang. */
async function recompile([sources, name, rounds]: [(readonly [string, string])[], string, number]): Promise<number[]> {
  const { Sheen } = (await import(new URL("sheen.js", location.href).href)) as typeof import("../module/sheen");
  const sheen = await Sheen.create();
  const files = new Map(sources);
  return Array.from({ length: rounds }, () => {
    const start = performance.now();
    const shader = sheen.load({ name, source: files.get(name) ?? "", readFile: (path) => files.get(path) });
    for (const target of ["spirv", "glsl", "hlsl", "msl"]) {
      if (!shader.emit({ target }).ok) throw new Error(`${name} was refused for ${target}`);
    }
    shader.free();
    return performance.now() - start;
  });
}

test("from source to SPIR-V, GLSL, HLSL and MSL", async ({ page }) => {
  const rows: Record<string, Record<string, number>> = {};
  for (const name of ["pbr.frag", "uber.frag", "raymarch.frag", "tonemap.frag.hlsl"]) {
    await page.goto("module/package.json");
    const times = await page.evaluate(recompile, [sources, name, ROUNDS] as Parameters<typeof recompile>[0]);
    const warm = times.slice(1).sort((a, b) => a - b);
    const figures = { "first, ms": times[0], "best, ms": warm[0], "median, ms": warm[ROUNDS / 2] };
    rows[name] = Object.fromEntries(Object.entries(figures).map(([key, time]) => [key, Number(time?.toFixed(1))]));
  }
  console.table(rows);
  const module = readFileSync(MODULE);
  console.log(`sheen.wasm: ${module.length} bytes, ${gzipSync(module).length} gzipped`);
});
