// The built module and the native program, for tests that run in Node.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import type * as Disassemble from "../module/disassemble";
import type * as Module from "../module/sheen";

export const root = fileURLToPath(new URL("../../", import.meta.url));
export const built = `${root}build/playground/module/`;

export const { Sheen, Shader }: typeof Module = await import(`${built}sheen.js`);
export const { disassemble }: typeof Disassemble = await import(`${built}disassemble.js`);

export function runNative(...words: string[]) {
  return execFileSync(`${root}build/sheen`, words, { cwd: `${root}shaders`, stdio: "pipe" });
}

export function assemble(text: string, environment = "vulkan1.1") {
  return execFileSync("spirv-as", ["--target-env", environment, "-o", "-", "-"], { input: text, stdio: "pipe" });
}
