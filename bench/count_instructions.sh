#!/usr/bin/env bash
# usage: count_instructions.sh SHEEN [--update]
# Guards speed without a clock. callgrind counts the instructions that the library runs for each row of
# instruction_counts.txt, and a count that has moved by more than the tolerance fails.
set -euo pipefail

sheen=$1
bench=$(dirname "${BASH_SOURCE[0]}")
tolerance_percent=4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

status=0
while read -r expected shader flags; do
  read -ra arguments <<<"$flags"
  "$sheen" "$bench/../shaders/$shader" -O0 -g -o "$work/in.spv"
  (cd "$work" && valgrind --quiet --tool=callgrind --callgrind-out-file=profile \
    --toggle-collect=sheen_load --toggle-collect=sheen_emit "$sheen" in.spv "${arguments[@]}" -o out/)
  counted=$(sed -n 's/^summary: //p' "$work/profile")
  printf '%9d %-20s %s\n' "$counted" "$shader" "$flags" | tee -a "$work/counts"
  if ((counted * 100 > expected * (100 + tolerance_percent) || counted * 100 < expected * (100 - tolerance_percent))); then
    echo "          was $expected; if the change is meant, run ./dev counts --update" >&2
    status=1
  fi
done <"$bench/instruction_counts.txt"

[[ ${2-} == --update ]] || exit "$status"
cp "$work/counts" "$bench/instruction_counts.txt"
