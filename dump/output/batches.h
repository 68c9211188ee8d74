/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Formats a long output on several threads, and writes it in order, in bounded memory. */
#ifndef PGOMETA_OUTPUT_BATCHES_H
#define PGOMETA_OUTPUT_BATCHES_H

#include "base/out.h"

struct batch_printer {
	size_t batch_size; /* a batch starts zeroed, and is used again and again */
	/* Fills the next batch, and returns whether another may follow. Calls do not overlap. */
	bool (*fill)(void *user, void *batch);
	/* Runs beside `fill` and beside itself, so it must use only its arguments. */
	void (*print)(void *batch, struct pgo_out *out);
	void (*deinit)(void *batch);
	void *user;
};

/* Starts no thread if there is only one batch, or only one processor. */
void batches_print(const struct batch_printer *printer, struct pgo_out *out);

#endif
