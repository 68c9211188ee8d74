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
					  struct subject *subject)
{
	struct pgo_error err;
	struct debug_info *info =
		subject->member ? debug_info_open_memory(subject->obj->image, &err)
				: debug_info_open(subject->path, settings->debug_directories, &err);

	if (!info && err.fault == PGO_E_FORMAT)
		dump_warning(subject, err.message);
	else if (!info)
		subject_fail(subject, &err);
	return info;
}

static void list_code(struct code_writer *writer, const struct dump_settings *settings,
		      struct subject *subject, struct truth_listing *truth)
{
	struct debug_info *info = settings->line_numbers || settings->source
					  ? open_debug_info(settings, subject)
					  : NULL;
	struct source_files files = { 0 };
	struct source_listing source = { debug_info_map(info), settings->line_numbers,
					 settings->source ? source_files_line : NULL, &files,
					 settings->encoding };
	struct listing_options options = {
		.sections = settings->section_names,
		.source = info ? &source : NULL,
		.truth = truth,
		.hide_bytes = settings->hide_bytes,
	};

	if (print_listing(writer, subject, &options))
		subject->matched = true;
	else if (selection_is_all(subject->selection) || subject->selected.count)
		doc_line(writer->doc, "No code to disassemble.");
	if (info && source.map->error.fault)
		subject_fail(subject, &source.map->error);
	source_listing_free(&source);
	source_files_free(&files);
	debug_info_close(info);
}

/* The true counts were the point, so a trace that is refused leaves no listing. */
static void list_traced_code(struct code_writer *writer, const struct dump_settings *settings,
			     struct subject *subject)
{
	struct program program;
	struct truth truth = { 0 };
	struct truth_listing listing = { &program, &truth };
	struct pgo_error err;

	if (program_load(subject->obj, &program, &err) &&
	    truth_load(&truth, &program, subject->path, settings->traces.items,
		       settings->traces.count, &err))
		list_code(writer, settings, subject, &listing);
	else
		subject_fail(subject, &err);
	truth_listing_free(&listing);
	truth_free(&truth);
	program_free(&program);
}

/* As in objdump, -M may be repeated. To be freed; NULL if there are none. */
static char *join_options(const string_list *options)
{
	text_buffer joined = { 0 };

	for (size_t i = 0; i < options->count; i++)
		text_append(&joined, "%s%s", i ? "," : "", options->items[i]);
	return joined.items;
}

void dump_code(struct doc *doc, const struct dump_settings *settings, struct subject *subject)
{
	char *options = join_options(&settings->disassembler_options);
	struct places places = { 0 };
	struct pgo_error err;
	struct code_writer writer = { doc, disassembler_open(subject_file(subject), options, &err),
				      &places };

	if (!writer.decoder || !places_load(&places, subject->obj, &err))
		subject_fail(subject, &err);
	else if (doc->format == FORMAT_DOT)
		print_flow_graph(doc, subject, settings->top, &writer);
	else if (settings->traces.count)
		list_traced_code(&writer, settings, subject);
	else
		list_code(&writer, settings, subject, NULL);
	if (writer.decoder && writer.decoder->error.fault)
		subject_fail(subject, &writer.decoder->error);

	const char *complaint = disassembler_take_complaint();

	if (complaint)
		console_warning("%s", complaint);
	code_writer_free(&writer);
	places_free(&places);
	disassembler_close(writer.decoder);
	free(options);
}
