/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/dump_file.h"

#include "cli/console.h"

void dump_file_header(struct doc *doc, const char *path, const char *member, const char *format)
{
	doc_blank_line(doc);
	doc_line(doc, "%s:     file format %s", member ? member : path, format);
	doc_blank_line(doc);
	doc->started = false;
	doc_field(doc, "path", NULL, cell_text(path));
	doc_field(doc, "member", NULL, cell_text(member));
	doc_field(doc, "format", NULL, cell_text(format));
}

void dump_error(const char *path, const char *member, const char *message)
{
	if (member)
		console_error("%s(%s): %s", path, member, message);
	else
		console_error("%s: %s", path, message);
}

void dump_warning(const struct binary *binary, const char *message)
{
	if (binary->member)
		console_warning("%s(%s): %s", binary->path, binary->member, message);
	else
		console_warning("%s: %s", binary->path, message);
}
