// Files that are dropped or chosen.

import { isSpirv } from "../../module/disassemble";
import { formatName, guessKind, parseName } from "./names";
import { newWorkspace, type SourceFile, type Workspace } from "./workspace";

const MOST_MIB = 16;

export interface OpenedFile extends SourceFile {
  spirv?: Uint8Array;
}

// Unlike Blob.text, this follows a byte-order mark.
function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read`));
    reader.readAsText(file);
  });
}

export async function readFile(file: File): Promise<OpenedFile> {
  const { name } = file;
  if (file.size > MOST_MIB << 20) throw new Error(`${name} is larger than the limit of ${MOST_MIB} MiB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (isSpirv(bytes)) return { name, text: "", spirv: bytes };
  if (/\.spv$/i.test(name)) throw new Error(`${name} does not start with SPIR-V's magic number`);
  const text = await readText(file);
  if (text.includes("\0")) throw new Error(`${name} is neither text nor SPIR-V`);
  return { name, text };
}

/** Its own name, unless that lacks the stage or hides that it is HLSL. */
function tellingName({ name, text }: SourceFile): string {
  const [{ stem, stage, language }, guess] = [parseName(name), guessKind(text)];
  const isHlsl = language === "hlsl" || guess.language === "hlsl";
  if (stage && isHlsl === (language === "hlsl")) return name;
  return formatName({ stem, stage: stage ?? guess.stage, language: isHlsl ? "hlsl" : "glsl" });
}

/** The first that is a whole shader is the main file, and the others can be included. */
export function workspaceOf(files: readonly OpenedFile[]): Workspace | undefined {
  const main = files.find((file) => file.spirv ?? parseName(file.name).stage) ?? files[0];
  if (!main) return undefined;
  const { spirv, text } = main;
  const name = spirv ? main.name : tellingName(main);
  return newWorkspace({ name, text }, { spirv, includes: files.filter((file) => file !== main && !file.spirv) });
}
