/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/dump_code.h"

#include "accuracy/accuracy_inputs.h"
#include "binary/debug_info.h"
#include "binary/disassembler.h"
#include "cli/console.h"
#include "io/source_files.h"
#include "support/memory.h"
#include "views/dot.h"
#include "views/listing.h"

/* Like objdump, the listing goes on without debug information. */
static struct debug_info *open_debug_info(const struct dump_settings *settings,
					  struct binary *binary)
{
	struct pgo_error err;
	struct debug_info *info =
		binary->member ? debug_info_open_memory(binary->obj->image, &err)
			       : debug_info_open(binary->path, settings->debug_directories, &err);

	if (!info && err.fault == PGO_E_FORMAT)
		dump_warning(binary, err.message);
	else if (!info)
		binary_fail(binary, &err);
	return info;
}

static void list_code(struct code_writer *writer, const struct dump_settings *settings,
		      struct binary *binary, struct listing_observed *observed)
{
	struct debug_info *info = settings->line_numbers || settings->source
					  ? open_debug_info(settings, binary)
					  : NULL;
	struct source_files files = { 0 };
	struct listing_source source = { debug_info_map(info), settings->line_numbers,
					 settings->source ? source_files_line : NULL, &files,
					 settings->encoding };
	struct listing_options options = {
		.sections = settings->section_names,
		.source = info ? &source : NULL,
		.observed = observed,
		.hide_bytes = settings->hide_bytes,
	};

	if (listing_print(writer, binary, &options))
		binary->matched = true;
	else if (selection_is_all(binary->selection) || binary->selected.count)
		doc_line(writer->doc, "No code to disassemble.");
	if (info && source.map->error.fault)
		binary_fail(binary, &source.map->error);
	listing_source_deinit(&source);
	source_files_deinit(&files);
	debug_info_destroy(info);
}

/* The true counts were the point, so a trace that is refused leaves no listing. */
static void list_traced_code(struct code_writer *writer, const struct dump_settings *settings,
			     struct binary *binary)
{
	struct cfg cfg;
	struct observed_counts observed = { 0 };
	struct listing_observed listing = { &cfg, &observed };
	struct pgo_error err;

	if (cfg_load(binary->obj, &cfg, &err) &&
	    observed_counts_read(&observed, &cfg, binary->path, settings->traces.items,
				 settings->traces.count, &err))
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
	struct symbolizer symbolizer = { 0 };
	struct pgo_error err;
	struct code_writer writer = { doc, disassembler_open(binary_file(binary), options, &err),
				      &symbolizer };

	if (!writer.decoder || !symbolizer_init(&symbolizer, binary->obj, &err))
		binary_fail(binary, &err);
	else if (doc->format == FORMAT_DOT)
		dot_print_flow(doc, binary, settings->top, &writer);
	else if (settings->traces.count)
		list_traced_code(&writer, settings, binary);
	else
		list_code(&writer, settings, binary, NULL);
	if (writer.decoder && writer.decoder->error.fault)
		binary_fail(binary, &writer.decoder->error);

	const char *complaint = disassembler_take_complaint();

	if (complaint)
		console_warning("%s", complaint);
	code_writer_deinit(&writer);
	symbolizer_deinit(&symbolizer);
	disassembler_destroy(writer.decoder);
	free(options);
}
