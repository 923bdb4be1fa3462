// A link holds the whole workspace in its fragment, which a browser sends to no server.

import { deserialise, fromBase64, serialise, toBase64, type Workspace } from "./workspace";

const PREFIX = "#1.";
const MOST_MIB = 4;
const TOO_LARGE = `it holds more than the limit of ${MOST_MIB} MiB`;

export function isLink(hash: string): boolean {
  return hash.startsWith(PREFIX);
}

export async function linkTo(workspace: Workspace): Promise<string> {
  const json = new Blob([serialise({ ...workspace, isEdited: false })]);
  if (json.size > MOST_MIB << 20) throw new Error(TOO_LARGE);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const digits = toBase64(new Uint8Array(packed)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(PREFIX + digits, location.href).href;
}

export async function readLink(hash: string): Promise<Workspace> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((size += chunk.length) > MOST_MIB << 20) throw new Error(TOO_LARGE);
      output.enqueue(chunk);
    },
  });
  try {
    const packed = new Blob([fromBase64(hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"))]);
    const stream = packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    return deserialise(await new Response(stream).text());
  } catch (cause) {
    throw new Error(size > MOST_MIB << 20 ? TOO_LARGE : "it is damaged, or was cut short", { cause });
  }
}
