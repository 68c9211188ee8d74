/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lets a separate debug file stand in for what stripping removed. */
#ifndef PGOMETA_CLI_DUMP_DEBUG_H
#define PGOMETA_CLI_DUMP_DEBUG_H

#include "cli/dump_views.h"
#include "input/debug_file.h"

/*
 * If it is found, makes it the subject's object, and returns its path, to be freed. The caller then
 * destroys subject->stripped too.
 */
char *adopt_debug_file(struct subject *subject, string_list directories);

/* Does that if the views need it, and says so. */
void follow_debug_link(struct doc *doc, const struct dump_settings *settings,
		       struct subject *subject);

#endif
