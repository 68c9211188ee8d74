/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Preloads the library that buffers GCC's dump; see preload/gcc_dump.c. */
#ifndef PGOMETA_COMPILE_GCC_BUFFERING_H
#define PGOMETA_COMPILE_GCC_BUFFERING_H

#include "launcher/environment.h"

struct gcc_buffering {
	struct environment environment;
	char **previous;
};

/* Changes this process's environment until the next call. False if it could not. */
bool gcc_buffering_init(struct gcc_buffering *buffering);
/* Call it after a failure too. Accepts a zeroed struct. */
void gcc_buffering_deinit(struct gcc_buffering *buffering);

#endif
