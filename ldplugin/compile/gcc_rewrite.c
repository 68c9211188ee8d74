/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/gcc_rewrite.h"

#include "compile/gcc_comments.h"
#include "elf/gcc_functions.h"

enum {
	BYTES_PER_LINE = 64
};

/* Takes a run of string directives, and joins their contents, still escaped. */
static void take_strings(struct gcc_text *text, struct pgo_writer *joined)
{
	for (struct gcc_text rest = *text; rest.at < rest.end; *text = rest) {
		struct gcc_text line = gcc_text_take_until(&rest, '\n');
		bool terminated = gcc_text_take(&line, "\t.string\t\"");

		if ((!terminated && !gcc_text_take(&line, "\t.ascii\t\"")) ||
		    !gcc_text_ends_with(line, "\""))
			return;
		pgo_write_bytes(joined, line.at, gcc_text_size(line) - 1);
		if (terminated)
			pgo_write_bytes(joined, "\\000", strlen("\\000"));
	}
}

/* Writes `text` up to the option, and consumes that too. */
static void write_without(struct pgo_out *out, struct gcc_text *text, const char *start,
			  const char *end)
{
	const char *from = gcc_text_find(*text, start);
	const char *to = from ? gcc_text_find((struct gcc_text){ from, text->end }, end) : NULL;

	if (!to)
		return;
	pgo_out_bytes(out, text->at, (size_t)(from - text->at));
	text->at = to + strlen(end);
}

/*
 * An object for LTO lists its options. Those from gcc.specs are taken out again, since the dump's
 * temporary name would make each compile's object differ.
 */
static bool copy_lto_options(struct gcc_text *text, struct pgo_out *out)
{
	struct pgo_writer joined = { 0 };

	take_strings(text, &joined);

	struct gcc_text options = gcc_text_over(pgo_writer_bytes(&joined));
	bool ok = !joined.failed;

	pgo_out_text(out, "\t.ascii\t\"");
	write_without(out, &options, " '-dA'", "-dA'");
	write_without(out, &options, " '-fdump-ipa-profile=", ".pgometa'");
	pgo_out_bytes(out, options.at, gcc_text_size(options));
	pgo_out_text(out, "\"\n");
	pgo_writer_deinit(&joined);
	return ok;
}

static bool write_unit(const struct pgo_unit *unit, struct pgo_out *out, struct pgo_error *err)
{
	struct pgo_writer w = { 0 };
	bool ok = pgo_unit_encode(unit, &w, err);

	pgo_out_text(out, "\n\t.section\t" PGO_UNIT_SECTION ",\"e\",%progbits");
	for (size_t i = 0; ok && i < w.bytes.count; i++) {
		pgo_out_text(out, i % BYTES_PER_LINE ? "," : "\n\t.byte\t");
		pgo_out_decimal(out, w.bytes.items[i]);
	}
	pgo_out_char(out, '\n');
	pgo_writer_deinit(&w);
	return ok;
}

bool gcc_rewrite(struct gcc_text text, const struct gcc_target *target, const struct pgo_unit *unit,
		 struct pgo_out *out, struct pgo_error *err)
{
	const char *lto_options =
		unit->profile.kind == PGO_KIND_NONE || !(unit->flags & PGO_UNIT_LTO)
			? NULL
			: gcc_text_find(text, "\t.section\t.gnu.lto_.opts,");

	/* The code of a fat object comes after its IR. */
	if (lto_options) {
		struct gcc_text rest = { lto_options, text.end };

		gcc_text_take_until(&rest, '\n');
		pgo_out_bytes(out, text.at, (size_t)(rest.at - text.at));
		if (!copy_lto_options(&rest, out))
			return pgo_fail_nomem(err);
		text = rest;
	}
	if (!target)
		pgo_out_bytes(out, text.at, gcc_text_size(text));
	else if (!gcc_filter(text, target, unit, out, err))
		return false;
	return write_unit(unit, out, err);
}

bool gcc_shows_profile(struct gcc_text text)
{
	while ((text.at = gcc_text_find(text, " PRED: "))) {
		struct gcc_text list = gcc_text_take_until(&text, '\n');
		struct gcc_edge edge = { 0 };

		gcc_text_take(&list, " PRED:");
		/* Even without a profile, GCC is sure that a function declared cold never runs. */
		if (gcc_comment_next_edge(&list, &edge) == PGO_STEP_ITEM &&
		    (pgo_gcc_quality_is_count(edge.count.quality)
			     ? edge.count.value != 0
			     : edge.count.quality > PGO_GCC_ESTIMATED))
			return true;
	}
	return false;
}
