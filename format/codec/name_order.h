/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The order of a .pgometa's index of names. */
#ifndef PGOMETA_CODEC_NAME_ORDER_H
#define PGOMETA_CODEC_NAME_ORDER_H

#include "codec/inventory.h"

/*
 * Fills `references` with the number, plus 1, of each function that has a name: by the names'
 * bytes, and then by number. Sets *count to how many there are. False if memory ran out.
 */
bool pgo_order_by_name(const struct pgo_inventory *inventory, uint64_t *references, size_t *count);

#endif
