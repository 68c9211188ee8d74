/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lets a separate debug file stand in for what stripping removed. */
#ifndef PGODUMP_CLI_DUMP_DEBUG_H
#define PGODUMP_CLI_DUMP_DEBUG_H

#include "cli/dump_views.h"

/*
 * If the views need it and it is found, makes it the subject's object, and says so. The caller then
 * destroys subject->stripped too.
 */
void follow_debug_link(struct doc *doc, const struct dump_settings *settings,
		       struct subject *subject);

#endif
