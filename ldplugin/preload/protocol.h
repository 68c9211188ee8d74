/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Three small libraries run inside other programs, and need only libc.
 * pgometa-driver.so is preloaded into a compiler driver, and starts pgometa-link in place of the
 * linker (driver.c). pgometa-linker.so runs inside the linker, and reports its inputs (plugin.c)
 * or keeps the objects that lld generates (lld.c). pgometa-gcc.so only saves GCC time (gcc_dump.c).
 * This is how the launcher talks to the first two.
 */
#ifndef PGOMETA_PRELOAD_PROTOCOL_H
#define PGOMETA_PRELOAD_PROTOCOL_H

#include <stdint.h>

#define PRELOAD_DRIVER_LIBRARY "pgometa-driver.so"
#define PRELOAD_GCC_LIBRARY "pgometa-gcc.so"
#define PRELOAD_LINKER_LIBRARY "pgometa-linker.so"

/* The program to start in place of a linker. Without it, pgometa-driver.so does nothing. */
#define PRELOAD_ENV_LAUNCHER "PGOMETA_PRELOAD_LAUNCHER"
/* The descriptor to which the plugin writes events. */
#define PRELOAD_ENV_EVENTS "PGOMETA_PRELOAD_EVENTS"
/* The LTO plugin that ours has replaced on the command line, and loads in turn. */
#define PRELOAD_ENV_LTO_PLUGIN "PGOMETA_PRELOAD_LTO_PLUGIN"
/* The directory that receives the objects that LTO generates; see merge/lto_objects.h. */
#define PRELOAD_ENV_OBJECTS "PGOMETA_PRELOAD_OBJECTS"
/* There, the start of the name of an entry of a ThinLTO cache. */
#define PRELOAD_CACHED_PREFIX "cached-"
/* The files that the user asked lld to write, each between newlines; or "*" for all. */
#define PRELOAD_ENV_WANTED "PGOMETA_PRELOAD_WANTED"

enum preload_event_kind {
	PRELOAD_OFFERED,   /* the linker showed a file, which it may not use */
	PRELOAD_LINKED,	   /* it uses the file */
	PRELOAD_CLAIMED,   /* the LTO plugin took a file, which the linker may not use */
	PRELOAD_RESOLVED,  /* it uses the claimed file that has this handle */
	PRELOAD_GENERATED, /* the LTO plugin added a file */
};

/* The path follows, with its NUL. One write holds both, so that threads cannot mix them up. */
struct preload_event {
	uint32_t kind;
	uint32_t path_size;
	uint64_t offset; /* of an archive's member, or 0 */
	uint64_t handle;
};

#endif
