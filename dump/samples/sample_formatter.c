/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_formatter.h"

#include "base/escape.h"
#include "base/writer.h"
#include "support/memory.h"

void sample_formatter_init(struct sample_formatter *formatter, const struct sample_profile *profile,
			   struct doc *doc)
{
	*formatter = (struct sample_formatter){
		profile, doc, memory_array(profile->names.list.count, sizeof(struct pgo_name))
	};
}

void sample_formatter_deinit(struct sample_formatter *formatter)
{
	free(formatter->names);
	pgo_arena_deinit(&formatter->arena);
	pgo_vec_deinit(&formatter->path);
	pgo_vec_deinit(&formatter->text);
}

static const char *escape_name(struct sample_formatter *formatter, const char *name,
			       const char *special)
{
	static const char *const semicolon[] = { "\\x3b" };
	char buffer[PGO_OUT_MIN_BUFFER];
	struct pgo_writer writer = { 0 };
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_writer, &writer);

	pgo_escape(&out, name, special, semicolon);
	pgo_out_char(&out, '\0');
	must(pgo_out_flush(&out));
	name = pgo_arena_strdup(&formatter->arena, (const char *)writer.bytes.items);
	pgo_writer_deinit(&writer);
	return name;
}

static const char *convert_name(struct sample_formatter *formatter, const char *name)
{
	struct doc *doc = formatter->doc;

	if (doc->format == FORMAT_LLVM)
		return escape_name(formatter, name, "");
	if (doc->format == FORMAT_FOLDED)
		return escape_name(formatter, doc_symbol(doc, name), ";");
	return doc->demangle ? pgo_arena_strdup(&formatter->arena, doc_symbol(doc, name)) : name;
}

const struct pgo_name *sample_formatter_name(struct sample_formatter *formatter, uint32_t name)
{
	struct pgo_name *spelling = &formatter->names[name];

	if (PGO_UNLIKELY(!spelling->text)) {
		spelling->text =
			convert_name(formatter, pgo_names_text(&formatter->profile->names, name));
		must(spelling->text);
		spelling->length = (uint32_t)strlen(spelling->text);
	}
	return spelling;
}

char *sample_formatter_location(char *to, struct sample_location location)
{
	to = pgo_put_decimal(to, location.offset);
	if (!location.discriminator)
		return to;
	*to++ = '.';
	return pgo_put_decimal(to, location.discriminator);
}

const char *sample_formatter_context(struct sample_formatter *formatter, uint32_t node)
{
	context_trie_path(&formatter->profile->tree.trie, node, MAX_CONTEXT_DEPTH,
			  &formatter->path);
	formatter->text.count = 0;
	for (size_t i = 0; i < formatter->path.count; i++) {
		struct context_frame frame = formatter->path.items[i];
		const struct pgo_name *name = sample_formatter_name(formatter, frame.name);

		vec_reserve(&formatter->text, MAX_LOCATION_BYTES + sizeof(": @ ") + name->length);

		char *to = formatter->text.items + formatter->text.count;

		if (i && formatter->doc->format == FORMAT_FOLDED)
			to = stpcpy(to, ";");
		else if (i)
			to = stpcpy(sample_formatter_location(stpcpy(to, ":"), frame.call), " @ ");
		to = mempcpy(to, name->text, name->length);
		formatter->text.count = (size_t)(to - formatter->text.items);
	}
	vec_push(&formatter->text, '\0');
	return formatter->text.items;
}
