/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Takes the place of our standard error, and so of our children's, and passes on what a filter lets
 * through as it arrives.
 */
#ifndef PGOMETA_COMPILE_RELAY_H
#define PGOMETA_COMPILE_RELAY_H

#include "base/out.h"

/*
 * Writes to `out` what the user should see of `text`, and returns how many bytes it has dealt with.
 * The rest is offered again with whatever follows. It is called from one thread at a time.
 */
typedef size_t relay_filter(void *user, const char *text, size_t size, struct pgo_out *out);

struct relay;

/* NULL, with nothing changed, if it cannot be set up. */
struct relay *relay_create(relay_filter *filter, void *user);
/* Filters all that has been written so far, and calls the filter no more until relay_resume. */
void relay_pause(struct relay *relay);
void relay_resume(struct relay *relay);
/* Passes on what is left, and restores standard error. Accepts NULL. */
void relay_destroy(struct relay *relay);

#endif
