#!/bin/bash
# Usage: docs/examples/googletest.sh [PREFIX DIRECTORY]
# Builds googletest's samples with PGO, links them through the plugin and dumps the result.
# With no arguments it first installs the Debian packages that it needs and builds pgometa, and
# works in build/example. Otherwise it uses the pgometa in PREFIX, and works in DIRECTORY.
set -euo pipefail

if [ $# = 0 ]; then
	cd "$(dirname "$0")/../.."
	tests/setup build example
	cmake -S . -B build -G Ninja --log-level=WARNING
	cmake --build build
	set -- build build/example
fi
prefix=$(realpath "$1")
plugin=$(find "$prefix"/lib* -name pgometa-ld.so -print -quit)
mkdir -p "$2"
cd "$2"

gtest=/usr/src/googletest/googletest
library=(src/gtest-all src/gtest_main)
program=(samples/sample1 samples/sample2 samples/sample1_unittest samples/sample2_unittest)
map_flags=(-fbasic-block-address-map -mllvm -pgo-analysis-map=all)

compile() {
	printf '%s\n' "${sources[@]}" | xargs -P "$(nproc)" -I{} \
		clang++-22 -O2 -I"$gtest" -I"$gtest/include" "$@" -c "$gtest/{}.cc"
}

link() {
	ar rcs libgtest.a gtest-all.o gtest_main.o
	clang++-22 sample*.o libgtest.a "$@"
}

echo "== Instrument and train"
sources=("${library[@]}" "${program[@]}")
compile -fprofile-generate
link -fprofile-generate -o trainer
LLVM_PROFILE_FILE=train.profraw ./trainer --gtest_repeat=1000 --gtest_shuffle \
	--gtest_random_seed=1 >train.log
llvm-profdata-22 merge -o train.profdata train.profraw

echo "== Rebuild with the profile, link through the plugin, and dump"
compile -fprofile-use=train.profdata "${map_flags[@]}"
link -Wl,-plugin,"$plugin" -o app
"$prefix/bin/pgodump" -C app

echo
echo "== Link again, with one object that missed its profile"
sources=(samples/sample2_unittest)
compile "${map_flags[@]}"
link -Wl,-plugin,"$plugin" -o app-missed
"$prefix/bin/pgodump" -C --top=3 app-missed
