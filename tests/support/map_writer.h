/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes block map records as the compilers do, for the decoder to read back. */
#ifndef PGOMETA_UNIT_MAP_WRITER_H
#define PGOMETA_UNIT_MAP_WRITER_H

#include <pgometa/blockmap.h>

#include "base/writer.h"

void write_record(struct pgo_writer *w, const struct pgo_record *record, size_t address_size);

#endif
