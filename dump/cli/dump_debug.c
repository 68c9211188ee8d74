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

/* A listing takes the blocks from one file and the bytes from the other, by section number. */
static bool can_stand_in(const struct pgo_object *debug, const struct pgo_object *obj)
{
	for (size_t i = 0; i < debug->code.count; i++) {
		uint32_t index = debug->code.items[i];

		if (index >= obj->section_count ||
		    obj->sections[index].address != debug->sections[index].address)
			return false;
	}
	return debug->maps.count ||
	       (!obj->maps.count && !pgo_section_named(obj, PGO_NOTE_SECTION) &&
		!pgo_section_named(obj, PGO_META_SECTION));
}

char *adopt_debug_file(struct subject *subject, string_list directories)
{
	char *path = debug_file_find(subject->path, subject->obj, directories);
	struct pgo_error unused;
	struct pgo_object *debug = path ? pgo_object_open(path, &unused) : NULL;

	if (debug && can_stand_in(debug, subject->obj)) {
		subject->stripped = subject->obj;
		subject->obj = debug;
		return path;
	}
	pgo_object_destroy(debug);
	free(path);
	return NULL;
}

void follow_debug_link(struct doc *doc, const struct dump_settings *settings,
		       struct subject *subject)
{
	if (subject->member || pgo_object_is_relocatable(subject->obj) ||
	    doc->format == FORMAT_LLVM || settings->traces.count ||
	    !lacks_something(settings, subject->obj))
		return;

	char *path = adopt_debug_file(subject, settings->debug_directories);

	if (path) {
		doc_field(doc, "debug_file", NULL, cell_text(path));
		doc_line(doc, "Using the debug file %s", path);
		doc_blank_line(doc);
		doc->started = false;
	}
	free(path);
}
