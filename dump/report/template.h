/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Fills in a text of our own, which has these marks:
 *
 *	{{NAME}}				whatever `fill` writes
 *	{{if NAME}} A {{else}} B {{end}}	A if `holds`, or else the optional B; may nest
 */
#ifndef PGOMETA_REPORT_TEMPLATE_H
#define PGOMETA_REPORT_TEMPLATE_H

#include "base/out.h"

struct template_data {
	void (*fill)(void *user, const char *name);
	bool (*holds)(void *user, const char *name);
	void *user;
};

void template_write(struct pgo_out *out, const char *text, const struct template_data *data);

#endif
