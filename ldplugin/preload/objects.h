/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps the objects that LTO generates, without copying them. */
#ifndef PGOMETA_PRELOAD_OBJECTS_H
#define PGOMETA_PRELOAD_OBJECTS_H

#include <limits.h>
#include <stdbool.h>

/* The place for the next object; false if none are to be kept. Any thread may call it. */
bool preload_next_object(const char *prefix, char ret[PATH_MAX]);
/* Makes `kept` a symbolic link to `path`, which need not exist yet. */
void preload_link_object(const char *path, const char *kept);

#endif
