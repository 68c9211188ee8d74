/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the inputs alone can say about a link that the linker gave up. */
#ifndef PGOMETA_MERGE_FAILED_LINK_H
#define PGOMETA_MERGE_FAILED_LINK_H

#include "merge/input_set.h"

/*
 * LLVM stops with "IDs have conflicting values" when it joins bitcode that was compiled with
 * different profiles, and does not say what that means. This raises mixed-profiles for such inputs.
 * False if memory ran out.
 */
bool merge_check_failed_link(struct merge_input_set *inputs, struct pgo_inventory *inventory);

#endif
