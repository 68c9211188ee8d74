/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/installed.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "flags/build_flags.h"
#include "flags/toolchain_query.h"
#include "support/memory.h"
#include "support/shell.h"

struct settings {
	bool compile, link;
	const char *compiler;
	int linker, lto, checker;
	string_list link_options;
	bool gc_sections, discriminators, improved_discriminators, remarks;
};

#define SETTING(member) offsetof(struct settings, member)

/* Choices are in the order of their enums. */
static const struct cli_option options[] = {
	{ "compile", 0, OPTION_FLAG, SETTING(compile), NULL, "print only the flags for compiling" },
	{ "link", 0, OPTION_FLAG, SETTING(link), NULL, "print only the flags for linking" },
	{ "compiler", 0, OPTION_TEXT, SETTING(compiler), "COMMAND",
	  "the clang, rustc or GCC to ask (default: $CC, or clang)" },
	{ "linker", 0, OPTION_CHOICE, SETTING(linker), "bfd|gold|lld|mold",
	  "select this linker (default: the compiler's)" },
	{ "lto", 0, OPTION_CHOICE, SETTING(lto), "none|thin|full", "optimise at link time" },
	{ "gc-sections", 0, OPTION_FLAG, SETTING(gc_sections), NULL, "drop unused functions" },
	{ "checker", 0, OPTION_CHOICE, SETTING(checker), "plugin|launcher|none",
	  "what checks the link (default: what suits the linker)" },
	{ "link-option", 0, OPTION_LIST, SETTING(link_options), "OPTION",
	  "give OPTION, such as fail-on=warning, to the checker" },
	{ "discriminators", 0, OPTION_FLAG, SETTING(discriminators), NULL,
	  "write flow-sensitive discriminators" },
	{ "improved-discriminators", 0, OPTION_FLAG, SETTING(improved_discriminators), NULL,
	  "write them in the improved encoding" },
	{ "remarks", 0, OPTION_FLAG, SETTING(remarks), NULL, "save inlining remarks" },
	{ 0 },
};

static void print_words(struct pgo_out *out, const flag_list *list, const char **separator)
{
	for (size_t i = 0; i < list->count; i++) {
		char *word = shell_word(list->items[i]);

		pgo_out_printf(out, "%s%s", *separator, word);
		*separator = " ";
		free(word);
	}
}

static void print_array(struct doc *doc, const char *key, const flag_list *list)
{
	doc_begin_array(doc, key);
	for (size_t i = 0; i < list->count; i++)
		cell_write_json(&doc->json, NULL, cell_text(list->items[i]));
	doc_end_array(doc);
}

static void print_flags(struct doc *doc, const struct build_flags *flags, bool compile, bool link)
{
	const char *separator = "";

	if (doc->format == FORMAT_JSON) {
		doc_begin(doc);
		if (compile)
			print_array(doc, "compile", &flags->compile);
		if (link)
			print_array(doc, "link", &flags->link);
		print_array(doc, "warnings", &flags->warnings);
		doc_end(doc);
		return;
	}
	if (compile)
		print_words(doc->out, &flags->compile, &separator);
	if (link)
		print_words(doc->out, &flags->link, &separator);
	pgo_out_char(doc->out, '\n');
}

static bool query(const struct settings *settings, struct flags_request *request)
{
	const char *compiler = settings->compiler ? settings->compiler : getenv("CC");
	struct pgo_error err;

	if (!compiler || !compiler[strspn(compiler, " \t")])
		compiler = "clang";
	if (toolchain_query_compiler(compiler, &request->toolchain, &err) &&
	    (!request->links ||
	     toolchain_query_linker(compiler, settings->linker, &request->toolchain, &err)))
		return true;
	console_error("%s", err.message);
	return false;
}

static int answer(struct cli *cli, const struct settings *settings,
		  const struct flags_request *request)
{
	struct build_flags flags;
	int status = EXIT_TROUBLE;

	build_flags_choose(request, &flags);
	if (flags.checker == CHECKER_PLUGIN && !*request->plugin) {
		console_error("pgometa-ld.so is not installed with this pgodump");
	} else if (flags.checker == CHECKER_LAUNCHER && !*request->launcher) {
		console_error("pgometa-link is not installed beside this pgodump");
	} else if (request->toolchain.compiler == COMPILER_GCC && !*request->gcc_specs) {
		console_error("gcc.specs is not installed with this pgodump");
	} else {
		for (size_t i = 0; i < flags.warnings.count; i++)
			console_warning("%s", flags.warnings.items[i]);
		print_flags(&cli->doc, &flags, settings->compile || !settings->link,
			    request->links);
		status = flags.workable ? EXIT_PASS : EXIT_FINDINGS;
	}
	build_flags_deinit(&flags);
	return status;
}

static int run(struct cli *cli, const void *data)
{
	const struct settings *settings = data;

	if (cli->operand_count) {
		console_usage_error(cli->command, "unexpected '%s'", cli->operands[0]);
		return EXIT_TROUBLE;
	}
	if (settings->checker == CHECKER_NONE && settings->link_options.count) {
		console_usage_error(cli->command, "--link-option needs a checker");
		return EXIT_TROUBLE;
	}

	char *plugin = pgo_installed_library("pgometa-ld.so");
	char *launcher = pgo_installed_program("pgometa-link");
	char *launcher_as_lld = pgo_installed_library("ld.lld");
	char *launcher_specs = pgo_installed_library("launcher.specs");
	char *gcc_specs = pgo_installed_library("gcc.specs");
	bool links = settings->link || !settings->compile;
	struct flags_request request = {
		.links = links,
		.names_linker = links && settings->linker,
		.lto = settings->lto ? settings->lto - 1 : LTO_NONE,
		.checker = settings->checker,
		.gc_sections = settings->gc_sections,
		.discriminators = settings->discriminators,
		.improved_discriminators = settings->improved_discriminators,
		.remarks = settings->remarks,
		.link_options = settings->link_options.items,
		.link_option_count = settings->link_options.count,
		.plugin = plugin ? plugin : "",
		.launcher = launcher && launcher_as_lld && launcher_specs ? launcher : "",
		.launcher_as_lld = launcher_as_lld ? launcher_as_lld : "",
		.launcher_specs = launcher_specs ? launcher_specs : "",
		.gcc_specs = gcc_specs ? gcc_specs : "",
	};
	int status = query(settings, &request) ? answer(cli, settings, &request) : EXIT_TROUBLE;

	free(request.toolchain.linker_path);
	free(launcher_as_lld);
	free(launcher);
	free(gcc_specs);
	free(launcher_specs);
	free(plugin);
	return status;
}

const struct command flags_command = {
	.name = "flags",
	.operands = "",
	.purpose = "print the flags for compiling with metadata and checking the link",
	.formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON),
	.options = options,
	.settings_size = sizeof(struct settings),
	.run = run,
};
