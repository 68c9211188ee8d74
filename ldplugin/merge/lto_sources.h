/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whether the objects that link-time optimisation generated come from IR that has unit records. */
#ifndef PGOMETA_MERGE_LTO_SOURCES_H
#define PGOMETA_MERGE_LTO_SOURCES_H

#include "merge/select_inputs.h"

enum merge_lto_source {
	MERGE_LTO_SOURCE_UNKNOWN, /* it may be of several sources, or was not generated */
	MERGE_LTO_SOURCE_RECORDED,
	MERGE_LTO_SOURCE_UNRECORDED /* one source, which is not known to have a record */
};

/* One for each selected object, to be freed. NULL if memory ran out. */
enum merge_lto_source *merge_lto_sources(const struct merge_selection *selection);

#endif
