/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Standing in for functions of libc. */
#ifndef PGOMETA_PRELOAD_INTERPOSE_H
#define PGOMETA_PRELOAD_INTERPOSE_H

#include <dlfcn.h>
#include <string.h>

#define PRELOAD_EXPORT __attribute__((visibility("default")))

/* Sets a pointer to the definition of a function that ours hides. */
#define PRELOAD_FIND_NEXT(pointer, name)                                              \
	memcpy((void *)&(pointer), (const void *)&(void *){ dlsym(RTLD_NEXT, name) }, \
	       sizeof(pointer))

#endif
