/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/build_evidence_print.h"

#include "output/table.h"

void build_evidence_print_facts(struct doc *doc, const struct build_evidence *evidence)
{
	doc_begin_array(doc, "build_evidence");
	for (size_t i = 0; i < evidence->facts.count; i++) {
		const struct build_fact *fact = &evidence->facts.items[i];

		doc_line(doc, "  %s [%s]", fact->fact, fact->source);
		doc_begin_object(doc, NULL);
		doc_field(doc, "fact", NULL, cell_text(fact->fact));
		doc_field(doc, "source", NULL, cell_text(fact->source));
		doc_end_object(doc);
	}
	doc_end_array(doc);
}

static struct cell option_cell(const struct recorded_options *options, enum option_group kind)
{
	if (options->given[kind])
		return cell_text(options->given[kind]);
	return options->has_options ? cell_text("none") : cell_unknown();
}

void build_evidence_print_files(struct doc *doc, const struct build_evidence *evidence)
{
	static const struct column columns[] = {
		{ "code_bytes", "BYTES" },
		{ "share", "SHARE" },
		{ "profile_option", "PROFILE OPTION", ALIGN_LEFT },
		{ "lto_option", "LTO", ALIGN_LEFT },
		{ "compiler", "COMPILER", ALIGN_NAME },
		{ "name", "SOURCE FILE", ALIGN_LEFT },
	};
	struct table table;

	TABLE_BEGIN(&table, doc, "source_files", columns);
	for (size_t i = 0; i < evidence->files.count; i++) {
		const struct compiled_file *file = &evidence->files.items[i];
		double share = (double)file->code_bytes.value / (double)evidence->code_bytes;

		TABLE_ROW(&table, cell_count(file->code_bytes),
			  cell_share(file->code_bytes.known ? share : NAN),
			  option_cell(&file->options, OPTIONS_PROFILE_USE),
			  option_cell(&file->options, OPTIONS_LTO),
			  cell_text(file->options.compiler), cell_text(file->name));
	}
	table_end(&table);
}
