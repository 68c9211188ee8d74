/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "toolchain/runtimes.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/patterns.h"

/* Nobody else gives a file such a name. */
PGO_PATTERNS(reserved_names, "crt[01in].o", "[SMgr]crt1.o", "grcrt1.o", "crtbegin*.o", "crtend*.o",
	     "crtfastmath.o", "clang_rt.*", "libclang_rt.*", "libgcc.a", "libgcc_eh.a", "libgcov.a",
	     "libc_nonshared.a", "libc++.a", "libc++abi.a", "libc++experimental.a", "libc++fs.a",
	     "libc++_static.a", "libstdc++.a", "libstdc++exp.a", "libstdc++fs.a",
	     "libstdc++_nonshared*.a", "libsupc++.a", "libstd-*.rlib",
	     "libcompiler_builtins-*.rlib", "libprofiler_builtins-*.rlib");

/* A project may have an archive of such a name too. glibc's libm.a is a script that names two. */
PGO_PATTERNS(common_names, "lib[cm].a", "libm-[0-9]*.a", "libmvec.a", "libpthread.a",
	     "libpthread_nonshared.a", "libdl.a", "librt.a", "libresolv.a", "libutil.a", "libanl.a",
	     "libssp.a", "libssp_nonshared.a", "libatomic.a", "libgomp.a", "libitm.a",
	     "libquadmath.a", "libgfortran.a", "lib[alt]san.a", "libubsan.a", "libunwind.a",
	     "libomp.a");

PGO_PATTERNS(sonames, "libc.so", "lib[cm].so.*", "libmvec.so.*", "libdl.so*", "librt.so.*",
	     "libpthread.so*", "libgcc_s.so*", "libstdc++.so*", "libc++.so*", "libc++abi.so*",
	     "libunwind.so*", "libatomic.so.*", "libgomp.so.*", "libomp.so*", "ld-linux*");

/* The directories of a C library, of GCC and of LLVM each hold one of these files. */
static bool is_in_toolchain_directory(const char *path)
{
	static const char *const neighbours[] = { "crt1.o",	  "crt0.o",	 "crtbegin.o",
						  "libpthread.a", "libstdc++.a", "libc++.a",
						  "libomp.so" };
	char real[PATH_MAX], other[PATH_MAX];

	if (!realpath(path, real))
		return false;
	for (size_t i = 0; i < PGO_LENGTH(neighbours); i++)
		if (strcmp(basename(real), neighbours[i]) != 0 &&
		    snprintf(other, sizeof(other), "%.*s%s", (int)(basename(real) - real), real,
			     neighbours[i]) < PATH_MAX &&
		    access(other, F_OK) == 0)
			return true;
	return strstr(real, "/lib/clang/");
}

bool toolchain_is_runtime_file(const char *path)
{
	return strstr(path, "/lib/rustlib/") ||
	       pgo_patterns_match(reserved_names, basename(path)) ||
	       (pgo_patterns_match(common_names, basename(path)) &&
		is_in_toolchain_directory(path));
}

bool toolchain_is_runtime_library(const char *soname)
{
	return pgo_patterns_match(sonames, soname);
}

/* rustc writes its allocator shim at link time, and applies no profile to it. */
bool toolchain_is_runtime_symbol(const char *producer, const char *name)
{
	return (!producer || pgo_starts_with(producer, "rustc")) &&
	       strstr(name, "__rust_no_alloc_shim_is_unstable");
}
