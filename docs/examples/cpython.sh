#!/bin/bash
# Usage: docs/examples/cpython.sh DIRECTORY clang|gcc [CONFIGURE-OPTION]...
# Builds Debian's CPython with PGO through pgometa-cc. It then breaks the build in each of the ways
# that releases get broken, and checks what pgometa says. It exits with 1 if a check fails.
#
# PATH needs pgometa-cc, pgodump, jq and, for clang, the llvm-profdata of the same version. apt needs
# a deb-src line, unless DIRECTORY/source already holds the source. A later run in the same
# DIRECTORY reuses the profiles. clang's also serve for other options, but GCC's do not.
# shellcheck disable=SC2317 # "check" calls the functions that seem unreachable
set -euo pipefail
mkdir -p "${1:?name a directory to build in}"
top=$(cd "$1" && pwd)
compiler=${2:?name clang or gcc}
options=("${@:3}")

profiles=$top/$compiler-profiles
results=$top/$compiler$(printf %s "${options[@]}" | tr -c '[:alnum:]' -)
tree=$results/tree
[ "$compiler" = clang ] || profiles=$results-profiles
export MAKEFLAGS=${MAKEFLAGS:--j$(nproc)}
export PROFILE_TASK='-m test --pgo test_re test_float test_operator test_functools test_binop'
# shellcheck disable=SC2016 # make expands it
use_profile='$(PGO_PROF_USE_FLAG)'
our_messages='^(pgometa[a-z-]*|(warning|error): [^ ]+: [a-z-]+): '
failed=0

# check DESCRIPTION COMMAND...
check() {
	if "${@:2}" >>"$results/checks.log" 2>&1; then
		echo "ok      $1"
	else
		echo "FAILED  $1"
		failed=1
	fi
}

# exits_with STATUS COMMAND...
exits_with() {
	local status=0
	"${@:2}" || status=$?
	[ "$status" = "$1" ]
}

# dump_has FILE JQ-CONDITION
dump_has() {
	pgodump --format=json "$1" | jq -e ".files[0] | $2"
}

# has_finding BUILD TAG TEXT
has_finding() {
	dump_has "$results/$1" "any(.findings[]; .tag == \"$2\" and (tostring | contains(\"$3\")))"
}

fetch_source() {
	[ ! -d "$top/source" ] || return 0
	(cd "$top" && apt-get source python3.11 && mv python3.11-*/ source)
}

# configure_with CC
configure_with() {
	rm -rf "$tree"
	cp -a "$top/source/." "$tree"
	cd "$tree"
	CC=$1 ./configure --enable-optimizations "${options[@]}" >"$results/configure.log"
	sed "s/$1/$compiler/g" pyconfig.h Makefile
}

# save_profile NAME
save_profile() {
	find . -name '*.gcda' -o -name code.profclangd | tar -cf "$profiles.new/$1.tar" -T -
}

forget_counts() {
	find "$1" \( -name '*.gcda' -o -name '*.profclang[rd]' \) -delete
}

# train_again NAME PYTHON-ARGUMENTS
train_again() {
	forget_counts .
	make run_profile_task PROFILE_TASK="$2"
	make build_all_merge_profile
	save_profile "$1"
}

# The first half of a plain "make", with two more trainings before it deletes the program.
train() {
	mkdir -p "$profiles.new"
	make profile-gen-stamp
	# The build imports each module once, which GCC would count as training.
	forget_counts build
	make run_profile_task
	make build_all_merge_profile
	save_profile sound
	train_again other '-m test --pgo test_binop'
	train_again weak '-c pass'
	make clean-retain-profile
	mv "$profiles.new" "$profiles"
}

# install_profile NAME
install_profile() {
	forget_counts .
	tar -xf "$profiles/$1.tar"
}

# Links only the interpreter, and not the tools that generate its frozen modules.
# link_as BUILD
link_as() {
	make -o Programs/_freeze_module -o _bootstrap_python python CFLAGS_NODIST="$use_profile" \
		>>"$results/$1.log" 2>&1 || return
	mv python "$results/$1"
}

# Compiles one object anew, links with it, and puts the sound source and object back.
# break_object BUILD SOURCE FLAGS [SED-SCRIPT]
break_object() {
	local object=${2%.c}.o

	cp -p "$2" "$results/saved.c"
	mv "$object" "$results/saved.o"
	sed -i "${4:-}" "$2"
	make "$object" CFLAGS_NODIST="$3" >"$results/$1.log" 2>&1
	link_as "$1"
	mv "$results/saved.c" "$2"
	mv "$results/saved.o" "$object"
}

check_sound_build() {
	local plain wrapped

	# configure mishandles any CC of two words in the same way; see cpython.md.
	plain=$(configure_with "env $compiler")
	wrapped=$(configure_with "pgometa-cc $compiler")
	check "configure's results are unchanged" diff <(echo "$plain") <(echo "$wrapped")

	cd "$tree"
	[ -d "$profiles" ] || train >"$results/sound.log" 2>&1
	install_profile sound
	touch profile-run-stamp
	make >>"$results/sound.log" 2>&1
	cp python "$results/sound"
	check "sound: the whole build has no warning" \
		exits_with 1 grep -E "$our_messages" "$results/sound.log"
	check "sound: the whole profile was applied" dump_has "$results/sound" \
		'.summary.link_verdict == "pass" and .summary.matched_share > 0.999'
	check "sound: a module that training never loaded is untrained" \
		dump_has build/lib.*/audioop.*.so '.summary.status == "untrained"'
	check "sound: a module that training loaded has its profile" \
		dump_has build/lib.*/math.*.so '.summary.status == "profiled"'
}

# check_edited_function SOURCE FUNCTION
check_edited_function() {
	local quiet=-w

	# GCC takes the mismatch as an error, so release builds turn that off.
	[ "$compiler" = clang ] || quiet+=' -Wno-coverage-mismatch'
	break_object "edited$2" "$1" "$use_profile $quiet" \
		"/^$2(/,/^{/s/^{/{ if (Py_VerboseFlag > 99) abort();/"
	check "an 'if' added to $2: stale-profile names it" has_finding "edited$2" stale-profile "$2"
	check "an 'if' added to $2: it is the lost function, with its share" \
		dump_has "$results/edited$2" ".lost_functions[0] | .name == \"$2\" and .share > 0"
}

check_other_profile() {
	tar -xOf "$profiles/other.tar" >other.profdata
	# With LTO the linker itself fails on the mixture, so only the log can be read.
	break_object mixed Python/ceval.c -fprofile-instr-use=other.profdata || true
	check "ceval.o from another profile: mixed-profiles names it" \
		grep 'warning: .*mixed-profiles: Python/ceval.o' "$results/mixed.log"
}

check_missing_flags() {
	break_object unprofiled Objects/listobject.c ''
	check "listobject.o without the profile: the link warns" \
		grep -E "$our_messages" "$results/unprofiled.log"
	check "listobject.o without the profile: unprofiled-input names it" \
		has_finding unprofiled unprofiled-input listobject.o
}

check_weak_training() {
	local policy=$results/policy

	install_profile weak
	find Modules Objects Parser Programs Python -name '*.o' -delete
	link_as weak
	printf '%s\n' 'min-executions 200000000' 'require-ran PyFloat_FromString' >"$policy"
	check "the sound build passes a policy" pgodump check --policy="$policy" "$results/sound"
	check "trained on 'python -c pass': fails that policy" \
		exits_with 1 pgodump check --policy="$policy" "$results/weak"
	check "trained on 'python -c pass': differs from the sound build" \
		exits_with 1 pgodump diff "$results/sound" "$results/weak"
}

fetch_source
rm -rf "$results"
mkdir "$results"
echo "The binaries and logs go to $results"
check_sound_build
check_edited_function Python/ceval.c _PyEval_EvalFrameDefault
check_edited_function Objects/obmalloc.c _PyObject_Free
# GCC's profiles have no identity.
[ "$compiler" != clang ] || check_other_profile
check_missing_flags
check_weak_training
exit "$failed"
