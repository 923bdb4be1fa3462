// Colours for code. GLSL, HLSL and MSL are alike enough to share one tokeniser, as are SPIR-V assembly and the IR.

import { StreamLanguage, type StringStream } from "@codemirror/language";

const KEYWORD = new RegExp(
  `^(${(
    "break buffer case cbuffer centroid coherent column_major const constant constexpr continue default device " +
    "discard do else false flat for fragment groupshared highp if in inline inout invariant kernel layout lowp " +
    "mediump namespace nointerpolation noperspective out packoffset patch precise precision readonly register " +
    "restrict return row_major shared smooth static struct switch template thread threadgroup true typedef " +
    "typename uniform using vertex volatile while writeonly"
  ).replaceAll(" ", "|")})$`,
);
const NUMERIC_TYPE =
  /^(void|(packed_)?(bool|u?(int|short|char|long)|half|float|double)(\d+_t)?(\d(x\d)?)?|\w{0,3}(vec|mat)\d(x\d)?)$/;
const OPAQUE_TYPE =
  /^([iu]?(sampler|texture|image|depth)(\dD|\dd|Cube|cube|Buffer)\w*|sampler(Shadow)?|(RW)?(Texture\w+|(Structured|ByteAddress|Constant)?Buffer)|Sampler\w*State)$/;
const NUMBER = /^(0x[\da-f.]+(p[+-]?\d+)?|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)[fhul]*\b\.?/i;
const STRING = /^"(\\.|[^"\\])*"?/;

function wordStyle(word: string, stream: StringStream): string | null {
  if (KEYWORD.test(word)) return "keyword";
  if (NUMERIC_TYPE.test(word) || OPAQUE_TYPE.test(word)) return "typeName";
  if (/^(gl|SV)_/.test(word)) return "atom";
  return stream.peek() === "(" ? "labelName" : null;
}

export const shaderLanguage = StreamLanguage.define({
  startState: () => ({ isInComment: false }),
  token(stream, state) {
    if (state.isInComment || stream.match("/*")) {
      state.isInComment = !stream.match(/^.*?\*\//);
      if (state.isInComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^#\s*\w+|^\[\[.*?\]\]/)) return "meta";
    if (stream.match(STRING)) return "string";
    if (stream.match(NUMBER)) return "number";
    if (stream.match(/^\w+/)) return wordStyle(stream.current(), stream);
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "//" } },
});

export const assemblyLanguage = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^;.*/)) return "comment";
    if (stream.match(STRING)) return "string";
    if (stream.match(/^%[\w.]+/)) return null;
    if (stream.match(/^\^[\w.]+/)) return "atom";
    if (stream.match(/^(Op[A-Z]\w*|function|struct|entry)\b/)) return "keyword";
    if (stream.match(/^([iuf]\d+(x\d)*|bool|ptr|void|array)\b/)) return "typeName";
    if (stream.match(/^[A-Za-z]\w*|^\dD\b/)) return "labelName";
    if (stream.match(NUMBER)) return "number";
    stream.next();
    return null;
  },
});
