/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The build information that Go 1.18 and later put in a program, as "go version -m" shows it. */
#ifndef PGOMETA_ELF_GO_BUILD_INFO_H
#define PGOMETA_ELF_GO_BUILD_INFO_H

#include "elf/object.h"

#define PGO_GO_SECTION ".go.buildinfo"

/* Both parts lie in the file's image, and neither ends in a NUL. */
struct pgo_go_build_info {
	struct pgo_bytes version; /* such as "go1.22.3" */
	struct pgo_bytes module;  /* lines about the modules and the build's settings */
};

/* False if the file has none that can be read. */
bool pgo_go_build_info_read(const struct pgo_object *obj, struct pgo_go_build_info *ret);
/* The value of a setting such as "-pgo". Its data is NULL if the setting is not there. */
struct pgo_bytes pgo_go_build_setting(const struct pgo_go_build_info *info, const char *name);

#endif
