/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/dump_code.h"

#include "binary/disassembler.h"
#include "cli/console.h"
#include "io/source_files.h"
#include "support/memory.h"
#include "views/dot.h"
#include "views/listing.h"

/* Like objdump, the listing goes on without debug information. */
static struct source_map *find_source(const struct dump_settings *settings, struct binary *binary)
{
	struct pgo_error err;

	if (!settings->line_numbers && !settings->source)
		return NULL;

	struct source_map *map = binary_source(binary, &err);

	if (!map)
		dump_warning(binary, err.message);
	return map;
}

static void list_code(struct code_writer *writer, const struct dump_settings *settings,
		      struct binary *binary, struct listing_observed *observed)
{
	struct source_files files = { 0 };
	struct listing_source source = { find_source(settings, binary), settings->line_numbers,
					 settings->source ? source_files_line : NULL, &files,
					 settings->encoding };
	struct listing_options options = {
		.sections = settings->section_names,
		.source = source.map ? &source : NULL,
		.observed = observed,
		.hide_bytes = settings->hide_bytes,
	};

	if (listing_print(writer, binary, &options))
		binary->matched = true;
	else if (selection_is_all(binary->selection) || binary->selected.count)
		doc_line(writer->doc, "No code to disassemble.");
	listing_source_deinit(&source);
	source_files_deinit(&files);
}

/* The true counts were the point, so a trace that is refused leaves no listing. */
static void list_traced_code(struct code_writer *writer, const struct dump_settings *settings,
			     struct binary *binary)
{
	struct cfg cfg;
	struct observed_counts observed = { 0 };
	struct listing_observed listing = { &cfg, &observed };
	struct pgo_error err;

	if (cfg_load(binary, &cfg, &err) &&
	    observed_counts_read(&observed, &cfg, settings->traces.items, settings->traces.count,
				 &err))
		list_code(writer, settings, binary, &listing);
	else
		binary_fail(binary, &err);
	listing_observed_deinit(&listing);
	observed_counts_deinit(&observed);
	cfg_deinit(&cfg);
}

/* As in objdump, -M may be repeated. To be freed; NULL if there are none. */
static char *join_options(const string_list *options)
{
	text_buffer joined = { 0 };

	for (size_t i = 0; i < options->count; i++)
		text_append(&joined, "%s%s", i ? "," : "", options->items[i]);
	return joined.items;
}

void dump_code(struct doc *doc, const struct dump_settings *settings, struct binary *binary)
{
	char *options = join_options(&settings->disassembler_options);
	struct symbolizer symbolizer;
	struct pgo_error err;
	struct code_writer writer = { doc, binary_decoder(binary, options, &err), &symbolizer };

	symbolizer_init(&symbolizer, binary);
	if (!writer.decoder)
		binary_fail(binary, &err);
	else if (doc->format == FORMAT_DOT)
		dot_print_flow(doc, binary, settings->top, &writer);
	else if (settings->traces.count)
		list_traced_code(&writer, settings, binary);
	else
		list_code(&writer, settings, binary, NULL);

	const char *complaint = disassembler_take_complaint();

	if (complaint)
		console_warning("%s", complaint);
	code_writer_deinit(&writer);
	symbolizer_deinit(&symbolizer);
	free(options);
}
