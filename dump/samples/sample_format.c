/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_format.h"

#include "base/escape.h"
#include "base/writer.h"
#include "support/memory.h"

struct speller speller_create(const struct sample_profile *profile, struct doc *doc)
{
	return (struct speller){ profile, doc,
				 new_array(profile->names.list.count, sizeof(struct pgo_name)) };
}

void speller_free(struct speller *speller)
{
	free(speller->names);
	pgo_arena_free(&speller->arena);
	pgo_vec_free(&speller->path);
	pgo_vec_free(&speller->text);
}

static const char *escape_name(struct speller *speller, const char *name, const char *special)
{
	static const char *const semicolon[] = { "\\x3b" };
	char buffer[PGO_OUT_MIN_BUFFER];
	struct pgo_writer writer = { 0 };
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_drain_to_writer, &writer);

	pgo_escape(&out, name, special, semicolon);
	pgo_out_char(&out, '\0');
	must(pgo_out_flush(&out));
	name = pgo_arena_strdup(&speller->arena, (const char *)writer.bytes.items);
	pgo_writer_free(&writer);
	return name;
}

static const char *convert_name(struct speller *speller, const char *name)
{
	struct doc *doc = speller->doc;

	if (doc->format == FORMAT_LLVM)
		return escape_name(speller, name, "");
	if (doc->format == FORMAT_FOLDED)
		return escape_name(speller, doc_symbol(doc, name), ";");
	return doc->demangle ? pgo_arena_strdup(&speller->arena, doc_symbol(doc, name)) : name;
}

const struct pgo_name *spell_name(struct speller *speller, uint32_t name)
{
	struct pgo_name *spelling = &speller->names[name];

	if (PGO_UNLIKELY(!spelling->text)) {
		spelling->text =
			convert_name(speller, pgo_names_text(&speller->profile->names, name));
		must(spelling->text);
		spelling->length = (uint32_t)strlen(spelling->text);
	}
	return spelling;
}

char *put_location(char *to, struct sample_location location)
{
	to = pgo_put_decimal(to, location.offset);
	if (!location.discriminator)
		return to;
	*to++ = '.';
	return pgo_put_decimal(to, location.discriminator);
}

const char *spell_context(struct speller *speller, uint32_t node)
{
	context_trie_path(&speller->profile->tree.trie, node, MAX_CONTEXT_DEPTH, &speller->path);
	speller->text.count = 0;
	for (size_t i = 0; i < speller->path.count; i++) {
		struct context_frame frame = speller->path.items[i];
		const struct pgo_name *name = spell_name(speller, frame.name);

		vec_reserve(&speller->text, MAX_LOCATION_BYTES + sizeof(": @ ") + name->length);

		char *to = speller->text.items + speller->text.count;

		if (i && speller->doc->format == FORMAT_FOLDED)
			to = stpcpy(to, ";");
		else if (i)
			to = stpcpy(put_location(stpcpy(to, ":"), frame.call), " @ ");
		to = mempcpy(to, name->text, name->length);
		speller->text.count = (size_t)(to - speller->text.items);
	}
	vec_push(&speller->text, '\0');
	return speller->text.items;
}
