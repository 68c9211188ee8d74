/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/dump_debug.h"

#include <pgometa/layout.h>

static bool lacks_something(const struct dump_settings *s, const struct pgo_object *obj)
{
	bool needs_functions = s->overview || s->functions || s->blocks || s->inputs ||
			       s->call_graph || s->probes || s->code;

	if (!pgo_object_is_stripped(obj) ||
	    (obj->maps.count && pgo_section_named(obj, PGO_META_SECTION)))
		return false;
	return needs_functions ||
	       (s->summary && !obj->maps.count && !pgo_section_named(obj, PGO_NOTE_SECTION));
}

void follow_debug_link(struct doc *doc, const struct dump_settings *settings, struct binary *binary)
{
	if (binary->member || pgo_object_is_relocatable(binary->obj) ||
	    doc->format == FORMAT_LLVM || settings->traces.count ||
	    !lacks_something(settings, binary->obj))
		return;

	char *path = adopt_debug_file(binary, settings->debug_directories);

	if (path) {
		doc_field(doc, "debug_file", NULL, cell_text(path));
		doc_line(doc, "Using the debug file %s", path);
		doc_blank_line(doc);
		doc->started = false;
	}
	free(path);
}
