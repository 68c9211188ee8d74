#!/bin/bash
# Usage: docs/examples/googletest.sh [PREFIX DIRECTORY [COMPILER]...]
# Builds a googletest program with PGO through pgometa-cc, with g++ and with clang++-22. Then edits
# its hottest function after training, and shows that the lost profile is caught.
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
[ $# -gt 2 ] || set -- "$@" g++ clang++-22
PATH=$(realpath "$1")/bin:$PATH
directory=$(realpath -m "$2")
gtest=/usr/src/googletest/googletest

# build FLAGS SOURCE...: compiles those sources again, and links.
build() {
	# shellcheck disable=SC2086 # as in a makefile, these hold several words
	printf '%s\n' "${@:2}" | xargs -P "$(nproc)" -n 1 $CXX -O2 $1 -I"$gtest" -I"$gtest/include" -c
	# shellcheck disable=SC2086
	$CXX -O2 $1 ./*.o -o app
}

demonstrate() {
	local sources=("$gtest/src/gtest-all.cc" primes.cc sample1.cc) use

	cp "$gtest"/samples/sample1.{cc,h} .
	cat >primes.cc <<-'END'
		#include "gtest/gtest.h"
		#include "sample1.h"
		TEST(Primes, Count) {
		  int count = 0;
		  for (int n = 0; n < 100000; n++) count += IsPrime(n);
		  EXPECT_EQ(count, 9592);
		}
		int main(int argc, char **argv) {
		  testing::InitGoogleTest(&argc, argv);
		  return RUN_ALL_TESTS();
		}
	END

	echo "== CXX=\"$CXX\": instrument, train, and build with the profile"
	build -fprofile-generate "${sources[@]}"
	LLVM_PROFILE_FILE=train.profraw ./app --gtest_repeat=10 >train.log
	if [ -f train.profraw ]; then
		llvm-profdata-22 merge -o train.profdata train.profraw
		use='-fprofile-use=train.profdata -w'
	else
		use='-fprofile-use -Wno-coverage-mismatch -w'
	fi
	build "$use" "${sources[@]}"
	pgodump -C --top=3 app

	echo
	echo "== CXX=\"$CXX\": add an 'if' to IsPrime, and build again without training"
	sed -i '/^bool IsPrime/a if (n == 7919) return Factorial(n % 5) != 0;' sample1.cc
	build "$use" sample1.cc
	pgodump -C --top=3 app
	echo
}

for compiler in "${@:3}"; do
	# This is the one line that turns pgometa on.
	CXX="pgometa-cc $compiler"

	work=$directory/$(basename "$compiler")
	mkdir -p "$work"
	cd "$work"
	rm -f ./*.o ./*.gcda train.profraw
	demonstrate
done
