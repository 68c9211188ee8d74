/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pairs the stripped files among the inputs with their debug files. */
#ifndef PGOMETA_CHECK_DEBUG_PAIRS_H
#define PGOMETA_CHECK_DEBUG_PAIRS_H

#include "check/check_inputs.h"

/*
 * For each file, the number of its debug file, by build ID and else by debug link, or
 * PGO_NO_INDEX. To be freed.
 */
uint32_t *debug_pairs_find(const struct check_inputs *inputs);

#endif
