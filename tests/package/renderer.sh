#!/usr/bin/env bash
# renderer.sh RENDERER SOURCE_DIR: a broken edit keeps the picture, and a good one changes it.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$2/examples/renderer/orb.comp" .

coproc renderer { "$1" orb.comp orbs.png 2>errors; }
redraw() {
  echo >&"${renderer[1]}"
  read -r _ <&"${renderer[0]}"
}
read -r _ <&"${renderer[0]}"
cp orbs.png first.png

sed -i 's/0.75, 0.2, 0.12/oops/' orb.comp
redraw
grep -q "orb.comp:[0-9]*: error: 'oops'" errors
cmp first.png orbs.png

sed -i 's/oops/0.1, 0.6, 0.1/' orb.comp
redraw
if cmp -s first.png orbs.png; then exit 1; fi
