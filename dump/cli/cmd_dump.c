/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pgodump without a command: its options, and the walk over files and archive members. */
#include <ctype.h>
#include <errno.h>

#include "base/fail.h"
#include "base/mapping.h"
#include "binary/discriminator_encoding.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/dump_profile.h"
#include "cli/dump_views.h"
#include "elf/archive.h"
#include "io/identify.h"
#include "profiles/profile_contents.h"
#include "support/memory.h"
#include "views/machines.h"

#define SETTING(member) offsetof(struct dump_settings, member)

static const struct cli_option options[] = {
	{ "file-headers", 'f', OPTION_FLAG, SETTING(summary), NULL, "show the summary" },
	{ "section-headers", 'h', OPTION_FLAG, SETTING(sections), NULL, "list the PGO sections" },
	{ "syms", 't', OPTION_FLAG, SETTING(functions), NULL, "list the functions" },
	{ "all-headers", 'x', OPTION_FLAG, SETTING(all), NULL, "show everything but the code" },
	{ "blocks", 0, OPTION_FLAG, SETTING(blocks), NULL, "list each function's blocks" },
	{ "inputs", 0, OPTION_FLAG, SETTING(inputs), NULL, "list the objects that were linked" },
	{ "call-graph", 0, OPTION_FLAG, SETTING(call_graph), NULL, "list the calls, by weight" },
	{ "probes", 0, OPTION_FLAG, SETTING(probes), NULL, "list the pseudo probes" },
	{ "disassemble", 'd', OPTION_LIST, SETTING(symbols), "[SYMBOL]",
	  "show the code, or only SYMBOL's, block by block" },
	{ "line-numbers", 'l', OPTION_FLAG, SETTING(line_numbers), NULL,
	  "add source positions to the code" },
	{ "encoding", 0, OPTION_CHOICE, SETTING(encoding), ENCODING_CHOICES,
	  "with -l, decode discriminators in this way" },
	{ "source", 'S', OPTION_FLAG, SETTING(source), NULL, "add source lines to the code" },
	{ "trace", 0, OPTION_LIST, SETTING(traces), "TRACE",
	  "add the true counts in TRACE to the code" },
	{ "no-show-raw-insn", 0, OPTION_FLAG, SETTING(hide_bytes), NULL,
	  "leave the instructions' bytes out" },
	{ "disassembler-options", 'M', OPTION_LIST, SETTING(disassembler_options), "OPTIONS",
	  "as in objdump, such as intel" },
	PROFILE_OPTION(SETTING(profile)),
	DEBUG_DIR_OPTION(SETTING(debug_directories)),
	{ "full-contents", 's', OPTION_FLAG, SETTING(contents), NULL,
	  "show the bytes of the PGO sections" },
	{ "section", 'j', OPTION_LIST, SETTING(section_names), "NAME", "only that section" },
	{ "function", 0, OPTION_LIST, SETTING(patterns), "GLOB", "only the functions that match" },
	{ "address", 0, OPTION_TEXT, SETTING(address), "ADDRESS",
	  "only the block at that hexadecimal address" },
	{ "top", 0, OPTION_NUMBER, SETTING(top), "N",
	  "show the N hottest functions, or a graph's blocks or calls; 0 for all" },
	{ 0 },
};

struct dump {
	struct doc *doc;
	struct dump_settings settings;
	string_list patterns; /* of --function and --disassemble */
	struct pgo_profile_index profile;
	bool failed;

	/* What any file had of the things that the user named. */
	bool *sections_seen;
	const char *searched; /* what the last file that was opened has its functions in, or NULL */
	bool any_selected;
};

static void fail(struct dump *dump, const char *path, const char *member, const char *message)
{
	dump_error(path, member, message);
	dump->failed = true;
}

static void note_matches(struct dump *dump, const struct binary *binary)
{
	const string_list *names = &dump->settings.section_names;

	dump->searched = "the block map";
	dump->any_selected |= binary->matched || binary->selected.count;
	for (size_t i = 0; i < names->count; i++)
		dump->sections_seen[i] |= pgo_section_named(binary->file, names->items[i]) != 0;
}

static void dump_image(struct dump *dump, const char *path, const char *member,
		       struct pgo_bytes image)
{
	struct pgo_error err;
	struct binary binary;

	if (!binary_open_image(&binary, path, member, image, dump->settings.debug_directories,
			       &err)) {
		fail(dump, path, member, err.message);
		binary_deinit(&binary);
		return;
	}
	binary.is_mapped = true;
	binary.selection = &dump->settings.selection;
	binary.profile = dump->settings.profile ? &dump->profile : NULL;

	char *label = member ? memory_printf("%s(%s)", path, member) : NULL;

	dump->doc->csv_file = label ? label : path;
	doc_begin_object(dump->doc, NULL);
	dump_file_header(dump->doc, path, member, machine_objdump_format(binary.obj->target));
	dump->failed |= !dump_views(dump->doc, &dump->settings, &binary);
	doc_end_object(dump->doc);
	note_matches(dump, &binary);
	binary_deinit(&binary);
	dump->doc->csv_file = NULL;
	free(label);
}

static void dump_archive(struct dump *dump, const char *path, struct pgo_bytes bytes)
{
	struct pgo_archive archive = pgo_archive_open(path, bytes);
	struct pgo_member member;
	struct pgo_error err;
	enum pgo_step step;

	doc_line(dump->doc, "In archive %s:", path);
	while ((step = pgo_archive_next(&archive, &member, &err)) != PGO_STEP_END) {
		struct pgo_bytes image;

		if (step == PGO_STEP_ERROR)
			fail(dump, path, NULL, err.message);
		else if (!pgo_archive_read(&archive, &member, &image, &err))
			fail(dump, path, member.name, err.message);
		else
			dump_image(dump, path, member.name, image);
	}
	pgo_archive_deinit(&archive);
}

static void dump_profile_file(struct dump *dump, const char *path, struct pgo_bytes bytes)
{
	if (dump_profile(dump->doc, &dump->settings, path, bytes, &dump->any_selected))
		dump->searched = "the profile";
	else
		dump->failed = true;
}

static void dump_file(struct dump *dump, const char *path)
{
	struct pgo_bytes bytes;
	struct pgo_error err;

	if (!pgo_mapping_open(path, &bytes, &err))
		fail(dump, path, NULL, err.message);
	else if (pgo_archive_has_magic(bytes) && !identify_debian_package(bytes))
		dump_archive(dump, path, bytes);
	else if (profile_contents_has_magic(bytes))
		dump_profile_file(dump, path, bytes);
	else
		dump_image(dump, path, NULL, bytes);
	pgo_mapping_deinit(&bytes);
}

static void report_unmatched(struct dump *dump)
{
	const struct dump_settings *settings = &dump->settings;
	struct pgo_error err;

	for (size_t i = 0; i < settings->section_names.count; i++) {
		if (!dump->sections_seen[i]) {
			console_error("section '%s' mentioned in a -j option, but not found in any "
				      "input file",
				      settings->section_names.items[i]);
			dump->failed = true;
		}
	}
	if (dump->any_selected || selection_is_all(&settings->selection))
		return;
	if (settings->address)
		pgo_error_set(&err, PGO_E_FORMAT,
			      "no function in the block map holds the address %s",
			      SHOW_CELL(cell_hex(settings->selection.address.value)));
	else
		selection_fail_unmatched(&settings->selection, dump->searched, &err);
	/* objdump does not fail for a symbol that only --disassemble names. */
	if (settings->address || settings->patterns.count) {
		console_error("%s", err.message);
		dump->failed = true;
	} else {
		console_warning("%s", err.message);
	}
}

/* Hexadecimal with or without "0x", as in addr2line. */
static bool parse_address(const char *text, struct pgo_count *ret)
{
	char *end;

	errno = 0;
	*ret = pgo_known(strtoull(text, &end, 16));
	return isxdigit((unsigned char)*text) && !*end && !errno;
}

/* The views that neither LLVM's format nor a graph has. */
static bool has_tables(const struct dump_settings *s)
{
	return s->summary || s->sections || s->functions || s->contents || s->inputs || s->probes;
}

static void choose_views(enum format format, struct dump_settings *s)
{
	s->code = s->symbols.count || s->line_numbers || s->source || s->traces.count;
	if (s->all)
		s->summary = s->sections = s->functions = s->blocks = s->inputs = s->call_graph =
			true;
	if (has_tables(s) || s->blocks || s->call_graph || s->code)
		return;
	/* Without a view, show what the user's choice is about. */
	if (s->address || s->patterns.count || format == FORMAT_DOT || format == FORMAT_LLVM)
		s->blocks = true;
	else if (s->section_names.count)
		s->sections = true;
	else
		s->overview = true;
}

/* What is wrong with asking for these views in that format, or NULL. */
static const char *find_misuse(enum format format, const struct dump_settings *s)
{
	if (format == FORMAT_LLVM && (has_tables(s) || s->code))
		return "--format=llvm is only for --blocks and --call-graph";
	if (format == FORMAT_DOT &&
	    (has_tables(s) || s->line_numbers || s->source || s->traces.count))
		return "--format=dot is only for --blocks, --call-graph and -d";
	if (s->top.known && !s->overview && format != FORMAT_DOT)
		return "--top is only for the default view and for graphs";
	if (s->code && format != FORMAT_TEXT && format != FORMAT_DOT)
		return "code is shown only as text or dot; --blocks gives its counts as data";
	return NULL;
}

static bool settle(const struct cli *cli, struct dump *dump)
{
	struct dump_settings *s = &dump->settings;

	if (s->address && !parse_address(s->address, &s->selection.address)) {
		console_usage_error(cli->command, "--address takes a hexadecimal number, not '%s'",
				    s->address);
		return false;
	}
	choose_views(cli->doc.format, s);

	const char *misuse = find_misuse(cli->doc.format, s);

	if (misuse) {
		console_usage_error(cli->command, "%s", misuse);
		return false;
	}
	for (size_t i = 0; i < s->patterns.count; i++)
		vec_push(&dump->patterns, s->patterns.items[i]);
	for (size_t i = 0; i < s->symbols.count; i++)
		if (*s->symbols.items[i])
			vec_push(&dump->patterns, s->symbols.items[i]);
	s->selection.patterns = dump->patterns.items;
	s->selection.pattern_count = dump->patterns.count;
	return true;
}

static int run(struct cli *cli, const void *settings)
{
	struct dump dump = { &cli->doc, *(const struct dump_settings *)settings };
	struct pgo_error err;

	if (!settle(cli, &dump))
		return EXIT_FAILURE;
	if (dump.settings.profile &&
	    !pgo_profile_index_open(&dump.profile, dump.settings.profile, &err)) {
		console_file_error(dump.settings.profile, &err);
		pgo_vec_deinit(&dump.patterns);
		return EXIT_FAILURE;
	}
	dump.sections_seen = memory_array(dump.settings.section_names.count, sizeof(bool));
	doc_begin(dump.doc);
	doc_begin_array(dump.doc, "files");
	if (!cli->operand_count)
		dump_file(&dump, "a.out");
	for (size_t i = 0; i < cli->operand_count; i++)
		dump_file(&dump, cli->operands[i]);
	doc_end_array(dump.doc);
	doc_end(dump.doc);
	if (dump.searched)
		report_unmatched(&dump);
	pgo_profile_index_deinit(&dump.profile);
	free(dump.sections_seen);
	pgo_vec_deinit(&dump.patterns);
	return dump.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command dump_command = {
	.operands = "[FILE]...",
	.purpose = "show how ELF files were optimised, or show a profile; FILE is a.out by default",
	.formats = TABLE_FORMATS | FORMAT_BIT(FORMAT_DOT) | FORMAT_BIT(FORMAT_LLVM),
	.options = options,
	.settings_size = sizeof(struct dump_settings),
	.run = run,
};
