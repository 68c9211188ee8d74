/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A driver that compiles and links in one command deletes its objects before it returns. It is
 * made to run a second pgometa-link as its linker, which finds them still there.
 */
#ifndef PGOMETA_LAUNCHER_DELEGATE_H
#define PGOMETA_LAUNCHER_DELEGATE_H

#include "launcher/command.h"

/*
 * Appends to `ret` the command to run in our place, and a NULL: one that does not link, or a driver
 * that will call us back with `options`. Appends nothing if the link is ours to run and check.
 */
bool delegate_command(struct link_command *command, const word_list *options, word_list *ret,
		      struct pgo_error *err);

#endif
