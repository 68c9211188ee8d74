/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/commands.h"
#include "cli/console.h"
#include "discriminators/discriminator_print.h"
#include "output/table.h"

struct settings {
	int encoding, pass;
	struct pgo_count top;
	bool keys;
	string_list debug_directories;
};

#define AT(member) offsetof(struct settings, member)

/* The choices are in the order of their enums. */
static const struct cli_option options[] = {
	{ "encoding", 0, OPTION_CHOICE, AT(encoding), ENCODING_CHOICES,
	  "use this encoding instead of detecting it" },
	{ "fs-pass", 0, OPTION_CHOICE, AT(pass), "base|pass1|pass2|pass3|last",
	  "list the keys that are shared after this pass (default: last)" },
	{ "top", 0, OPTION_NUMBER, AT(top), "N",
	  "show N keys, or all for 0 (default: 10; in CSV, all)" },
	{ "keys", 0, OPTION_FLAG, AT(keys), NULL, "show only the list of keys" },
	DEBUG_DIR_OPTION(AT(debug_directories)),
	{ 0 }
};

static bool audit(struct binary *binary, const struct settings *settings,
		  struct discriminator_keys *keys, struct discriminator_report *report,
		  struct pgo_error *err)
{
	struct source_map *source = binary_source(binary, err);

	if (!source || !binary_load_inventory(binary, 0, err))
		return false;
	/* Without a disassembler, only the numbers of instructions are unknown. */
	if (!binary_decoder(binary, NULL, err) && err->fault != PGO_E_FORMAT)
		return false;
	report->verdict = settings->encoding ? (struct encoding_verdict){ settings->encoding - 1,
									  "--encoding says" }
					     : discriminator_encoding_of_file(source);
	keys->encoding = report->verdict.encoding;
	report->usage = discriminator_fields_count(source, keys, binary->decoder);

	int passes = (int)passes_of(keys->encoding);

	report->sharing = (struct discriminator_sharing){
		source, keys, (settings->pass ? PGO_MIN(settings->pass, passes) : passes) - 1
	};
	discriminator_sharing_find(&report->sharing, binary);
	return binary_check_intact(binary, err);
}

static void print_report(struct doc *doc, const struct settings *settings, const char *path,
			 const struct discriminator_report *report)
{
	size_t top =
		rows_to_show(settings->top, doc->format == FORMAT_CSV ? SIZE_MAX : DEFAULT_TOP);

	doc_field(doc, "path", NULL, cell_text(path));
	if (!settings->keys)
		discriminator_print_passes(doc, path, report);
	if (settings->keys || doc->format != FORMAT_CSV)
		discriminator_print_shared_keys(doc, report, top);
}

/* One file's report is the whole document, which begins only once the file is read. */
static bool audit_file(struct doc *doc, const struct settings *settings, const char *path,
		       bool alone)
{
	struct discriminator_report report = { 0 };
	struct discriminator_keys keys = { 0 };
	struct binary binary;
	struct pgo_error err;
	bool ok = binary_open(&binary, path, settings->debug_directories, &err) &&
		  audit(&binary, settings, &keys, &report, &err);

	if (ok && report.sharing.map->lacks_split_units)
		console_warning("%s: a .dwo file cannot be read, so inlined copies of a line will "
				"seem to share keys",
				path);
	if (ok && settings->pass > (int)passes_of(keys.encoding))
		console_warning("%s: its discriminators are not flow-sensitive, so only their base "
				"field is used",
				path);
	if (!ok) {
		console_file_error(path, &err);
	} else if (alone) {
		doc_begin(doc);
		print_report(doc, settings, path, &report);
		doc_end(doc);
	} else {
		doc->csv_file = path;
		doc_begin_object(doc, NULL);
		print_report(doc, settings, path, &report);
		doc_end_object(doc);
	}
	discriminator_sharing_deinit(&report.sharing);
	discriminator_keys_deinit(&keys);
	binary_deinit(&binary);
	return ok;
}

static int run(struct cli *cli, const void *settings)
{
	bool ok = true;

	if (cli->operand_count == 1)
		return audit_file(&cli->doc, settings, cli->operands[0], true) ? EXIT_PASS
									       : EXIT_TROUBLE;
	doc_begin(&cli->doc);
	doc_begin_array(&cli->doc, "files");
	for (size_t i = 0; i < cli->operand_count; i++)
		ok &= audit_file(&cli->doc, settings, cli->operands[i], false);
	doc_end_array(&cli->doc);
	doc_end(&cli->doc);
	return ok ? EXIT_PASS : EXIT_TROUBLE;
}

const struct command discriminators_command = {
	.name = "discriminators",
	.operands = "FILE...",
	.purpose = "find the blocks that a sample profile cannot tell apart",
	.min_operands = 1,
	.formats = TABLE_FORMATS,
	.options = options,
	.settings_size = sizeof(struct settings),
	.run = run,
};
