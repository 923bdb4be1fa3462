#!/usr/bin/env bash
# installed.sh BUILD_DIR SOURCE_DIR: the C example builds against the unpacked .deb, and again when an include changes.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cpack --config "$1/CPackConfig.cmake" -B packages >/dev/null
dpkg --extract packages/sheen_*.deb "a root"
prefix="$work/a root/usr"
library=$(find "$prefix" -name libsheen.so)
if nm --dynamic --defined-only "$library" | grep -v ' sheen_'; then exit 1; fi

cp -r "$2/examples/minimal" "my game"
build() { cmake --build "my game/build"; }
cmake -S "my game" -B "my game/build" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS="-pedantic-errors -Wall -Werror"
build
"my game/build/minimal" | grep 0.2126
build | grep 'no work to do'
sleep 1
sed -i 's/0.2126/0.299/' "my game/luminance.glsl"
build
"my game/build/minimal" | grep 0.299

ln -s "$prefix" usr
read -ra flags <<<"$(PKG_CONFIG_PATH=$(dirname "${library/"$prefix"/$work/usr}")/pkgconfig pkg-config --cflags --libs sheen)"
cc "my game/main.c" -I"my game/build/generated" "${flags[@]}" -o by-hand
LD_LIBRARY_PATH=$(dirname "$library") ./by-hand | grep 'image goes in texture 0'
