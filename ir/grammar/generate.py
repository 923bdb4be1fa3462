#!/usr/bin/env python3
"""Writes ops.inc, enums.h, tables.inc and the playground's grammar.ts from the SPIR-V grammar.

Usage: generate.py DIR, where DIR is spirv/unified1 of SPIRV-Headers. The results are checked in, so that sheen knows
the current grammar whichever headers are installed.
"""

import json
import sys
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

VALUE_ENUMS = ["AddressingModel", "BuiltIn", "Capability", "Decoration", "Dim", "ExecutionMode", "ExecutionModel",
               "GroupOperation", "ImageFormat", "MemoryModel", "Scope", "StorageClass"]
MASKS = ["FunctionControl", "ImageOperands", "LoopControl", "MemoryAccess", "MemorySemantics", "SelectionControl"]
# The letters are explained beside OpGrammar::layout.
LAYOUT_OF_KIND = {"LiteralString": "s", "MemoryAccess": "m", "ImageOperands": "lI", "TensorAddressingOperands": "lI",
                  "LiteralContextDependentNumber": "L", "PairIdRefIdRef": "i"}


def version_word(entry: Entry) -> str:
    version = entry.get("version", "1.0")
    return "kNotInCore" if version == "None" else f"0x10{version[2]}00"


def availability(entry: Entry) -> str:
    extensions = sorted(entry.get("extensions", [""]), key=lambda name: ("_KHR_" not in name, "_EXT_" not in name))
    return f'{{{version_word(entry)}, "{extensions[0]}"}}'


def op_row(entry: Entry, name: str, extended: bool) -> str:
    operands = entry.get("operands", [])
    kinds = [operand["kind"] for operand in operands]
    inputs = [operand for operand in operands if operand["kind"] not in ("IdResult", "IdResultType")]
    layout = ""
    for operand in inputs:
        letters = LAYOUT_OF_KIND.get(operand["kind"], "i" if operand["kind"].startswith("Id") else "l")
        layout += letters.upper() if operand.get("quantifier") == "*" else letters
    required = sum("quantifier" not in operand for operand in inputs)
    has_type = str(extended or "IdResultType" in kinds).lower()
    has_result = str(extended or "IdResult" in kinds).lower()
    return f'{{"{name}", "{layout}", {entry["opcode"]}, {required}, {has_type}, {has_result}, {availability(entry)}}},'


def identifier(kind: str, name: str) -> str:
    return kind + name if name[0].isdigit() else name


def operand_kinds(operands: list[Entry]) -> list[str]:
    names = ("Id" if o["kind"] in ("IdRef", "IdScope", "IdMemorySemantics") else o["kind"] for o in operands)
    return [name + ("*" if operand.get("quantifier") == "*" else "") for name, operand in zip(names, operands)]


def assembly_tables(folder: Path, core: Entry) -> list[str]:
    """Each row is a name, and then the kinds of the operands that follow it."""
    def table(rows: dict[int, list[str]]) -> str:
        return "{\n" + "".join(f'{value}: "{" ".join(words)}",\n' for value, words in rows.items()) + "}"

    ops = {op["opcode"]: [op["opname"], *operand_kinds(op.get("operands", []))] for op in core["instructions"]}
    lines = ["type Table = Partial<Record<number, string>>;", f"export const instructions: Table = {table(ops)};"]
    for name, category in (("enums", "ValueEnum"), ("masks", "BitEnum")):
        lines += [f"export const {name}: Partial<Record<string, Table>> = {{"]
        for kind in (kind for kind in core["operand_kinds"] if kind["category"] == category):
            rows = {int(str(e["value"]), 0): [e["enumerant"], *operand_kinds(e.get("parameters", []))]
                    for e in kind["enumerants"]}
            lines += [f'{kind["kind"]}: {table(rows)},']
        lines += ["};"]
    lines += ["export const extendedSets = new Map<string, Table>(["]
    for name in ("GLSL.std.450", "NonSemantic.Shader.DebugInfo.100"):
        extended = json.loads((folder / f"extinst.{name.lower()}.grammar.json").read_text())["instructions"]
        lines += [f'["{name}", {table({op["opcode"]: [op["opname"]] for op in extended})}],']
    return lines + ["]);"]


def main(folder: Path) -> None:
    core = json.loads((folder / "spirv.core.grammar.json").read_text())
    glsl = json.loads((folder / "extinst.glsl.std.450.grammar.json").read_text())
    kinds = {kind["kind"]: kind.get("enumerants", []) for kind in core["operand_kinds"]}
    ops = [(entry, entry["opname"][2:], False) for entry in core["instructions"]]
    ops += [(entry, entry["opname"], True) for entry in glsl["instructions"]]

    enums = ["#pragma once", "", "#include <cstdint>", "", "namespace sheen::spv {", ""]
    tables = ["constexpr OpGrammar kOpGrammar[] = {", *(op_row(*op) for op in ops), "};"]
    for kind in VALUE_ENUMS:
        enums += [f"enum class {kind} : uint32_t {{"]
        enums += [f'  {identifier(kind, e["enumerant"])} = {e["value"]},' for e in kinds[kind]] + ["};", ""]
        tables += [f"constexpr Enumerant k{kind}[] = {{"]
        tables += [f'{{{e["value"]}, "{e["enumerant"]}", {availability(e)}}},' for e in kinds[kind]]
        tables += ["};", f"template <> std::span<const Enumerant> enumerants<{kind}>() {{ return k{kind}; }}"]
    for kind in MASKS:
        enums += [f"struct {kind} {{"]
        enums += [f'  static constexpr uint32_t {e["enumerant"]} = {e["value"]};'
                  for e in kinds[kind] if int(e["value"], 16)]
        enums += ["};", ""]
    enums += ["}  // namespace sheen::spv"]

    version = f'{core["major_version"]}.{core["minor_version"]} revision {core["revision"]}'
    head = [f"// Generated by generate.py from the Khronos grammar of SPIR-V {version}.", "// clang-format off"]
    for file, lines in (("ops.inc", [f"{name}," for _, name, _ in ops]), ("enums.h", enums), ("tables.inc", tables)):
        (Path(__file__).parent / file).write_text("\n".join(head + lines) + "\n")
    script = Path(__file__).parent / "../../playground/module/grammar.ts"
    script.write_text("\n".join(head[:1] + assembly_tables(folder, core)) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
