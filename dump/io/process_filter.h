/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Streams bytes that are in memory through another program. */
#ifndef PGOMETA_IO_PROCESS_FILTER_H
#define PGOMETA_IO_PROCESS_FILTER_H

#include <pgometa/error.h>

struct process_filter;

/* Starts the program, which is looked up in PATH. It borrows `arguments` and `input`. */
struct process_filter *process_filter_create(const char *const *arguments, struct pgo_bytes input,
					     struct pgo_error *err);
/*
 * The next piece of its output, valid until the next call. If the program fails, the output ends
 * with an error that quotes its message.
 */
enum pgo_step process_filter_read(struct process_filter *filter, struct pgo_bytes *ret,
				  struct pgo_error *err);
/* Stops the program if it still runs. Accepts NULL. */
void process_filter_destroy(struct process_filter *filter);

#endif
