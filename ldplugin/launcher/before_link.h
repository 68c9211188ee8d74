/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Lets the process that ran a driver work on the objects that the driver has compiled, while the
 * process that stands in for the linker waits.
 */
#ifndef PGOMETA_LAUNCHER_BEFORE_LINK_H
#define PGOMETA_LAUNCHER_BEFORE_LINK_H

#include "launcher/child.h"
#include "launcher/environment.h"

struct before_link_hook {
	/* `objects` are those of the linker's arguments that end in ".o", in their order. */
	void (*run)(void *user, const word_list *objects);
	void *user;
};

struct before_link {
	const struct before_link_hook *hook;
	struct child_pipe request, reply;
};

/* Prepares `child` and its environment. `hook` may be NULL. Release it after a failure too. */
bool before_link_init(struct before_link *server, const struct before_link_hook *hook,
		      struct environment *environment, struct child *child, struct pgo_error *err);
void before_link_deinit(struct before_link *server);

/* In the linker's place: has the hook run, if there is one, and waits until it has finished. */
void before_link_wait(const word_list *arguments);

#endif
