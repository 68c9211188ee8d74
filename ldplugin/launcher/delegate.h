/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A driver that compiles and links in one command deletes its objects before it returns. It is
 * made to run a second pgometa-link as its linker, which finds them still there.
 */
#ifndef PGOMETA_LAUNCHER_DELEGATE_H
#define PGOMETA_LAUNCHER_DELEGATE_H

#include "launcher/command.h"

/*
 * Appends to `ret` the command that does so and a NULL, or nothing if there is no need or no way.
 * `options` are passed on. False if memory ran out.
 */
bool delegate_command(struct link_command *command, const word_list *options, word_list *ret);

#endif
