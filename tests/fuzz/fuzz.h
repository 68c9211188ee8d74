/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the fuzz targets share. */
#ifndef PGOMETA_FUZZ_FUZZ_H
#define PGOMETA_FUZZ_FUZZ_H

#include "base/out.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline int discard(void *user, const char *data, size_t size)
{
	(void)user;
	(void)data;
	(void)size;
	return 0;
}

/* For running printers on what was parsed. */
static inline struct pgo_out *discarded_output(void)
{
	static char buffer[PGO_OUT_MIN_BUFFER];
	static struct pgo_out out;

	out = pgo_out_over(buffer, sizeof(buffer), discard, NULL);
	return &out;
}

#endif
