/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * lld, mold and a link that the plugin fails all end in _exit or _Exit, which write no coverage
 * data. tests/coverage links this into the libraries that run inside linkers.
 */
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

void write_counts(void) __asm__("__gcov_dump");

__attribute__((visibility("protected"))) void _exit(int status)
{
	void (*next)(int);

	*(void **)&next = dlsym(RTLD_NEXT, "_exit");
	write_counts();
	next(status);
	__builtin_unreachable();
}

__attribute__((visibility("protected"))) void _Exit(int status)
{
	_exit(status);
}
