#!/usr/bin/env python3
"""Draws docs/speed.svg from the first table of timings in docs/performance.md, where the figures stand."""

import math
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
WIDTH = 760
LEFT = 270  # where a ratio of 1 is
DECADE = 190
TOP = 40
ROW_HEIGHT = 48
BAR_HEIGHT = 16
SETS = (("large shaders (RetroArch CRT)", "#6a4df0"), ("small shaders (Vulkan samples)", "#1fa79a"))
INK = "#7d8590"  # reads on light and dark pages


@dataclass
class Row:
    work: str
    peer: str
    ratios: tuple[float, float]


def read_rows() -> list[Row]:
    """Those in which sheen does the same work as its peer."""
    pattern = r"^\| ([^|]+) \| ([^|]+) \| \*\*([\d.]+)×\*\* \|[^|]*\| \*\*([\d.]+)×\*\* \|"
    found = re.findall(pattern, (DOCS / "performance.md").read_text(encoding="utf-8"), re.MULTILINE)
    return [Row(work.replace("`", ""), peer, (float(large), float(small))) for work, peer, large, small in found]


def x_of(ratio: float) -> float:
    return round(LEFT + DECADE * math.log10(ratio), 1)


def label(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(text)}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{BAR_HEIGHT}" rx="3" fill="{colour}"/>'


def draw(rows: list[Row]) -> str:
    bottom = TOP + ROW_HEIGHT * len(rows)
    parts = []
    for i, (name, colour) in enumerate(SETS):
        parts += [bar(LEFT + 240 * i, 6, BAR_HEIGHT, colour), label(LEFT + 240 * i + 22, 19, name)]
    for ratio in (1, 3, 10, 30, 100):
        parts.append(f'<path d="M{x_of(ratio)} {TOP - 6}V{bottom}" stroke="{INK}" opacity="0.25"/>')
        parts.append(label(x_of(ratio), bottom + 16, f"{ratio}×", 'text-anchor="middle"'))
    for at, row in enumerate(rows):
        y = TOP + ROW_HEIGHT * at
        parts.append(label(LEFT - 12, y + 14, row.work, 'text-anchor="end" font-weight="600"'))
        parts.append(label(LEFT - 12, y + 30, "beside " + row.peer, 'text-anchor="end" font-size="12"'))
        for i, times in enumerate(row.ratios):
            top = y + (BAR_HEIGHT + 2) * i
            parts += [bar(LEFT, top, x_of(times) - LEFT, SETS[i][1]), label(x_of(times) + 6, top + 13, f"{times:g}×")]
    head = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 24}" fill="{INK}" '
            'font-family="system-ui, sans-serif" font-size="13">')
    return "\n".join([head, *parts, "</svg>", ""])


if __name__ == "__main__":
    (DOCS / "speed.svg").write_text(draw(read_rows()), encoding="utf-8")
