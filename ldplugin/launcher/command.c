/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/command.h"

/* A pattern that ends in '*' matches any word that starts with the rest. Lists end with NULL. */
static const char *const driver_stops[] = { "-c",
					    "-S",
					    "-E",
					    "-M",
					    "-MM",
					    "-###",
					    "-cc1*",
					    "-fsyntax-only",
					    "-emit-ast",
					    "-print-*",
					    "--print-*",
					    "--analyze",
					    "--precompile",
					    "--emit-static-lib",
					    "--compile",
					    "--assemble",
					    "--preprocess",
					    "--version",
					    "--help*",
					    "-dumpversion",
					    "-dumpmachine",
					    "-dumpspecs",
					    NULL };
static const char *const driver_takes_value[] = { "-A",		  "-B",
						  "-D",		  "-I",
						  "-L",		  "-T",
						  "-U",		  "-e",
						  "-u",		  "-z",
						  "-MF",	  "-MJ",
						  "-MQ",	  "-MT",
						  "-X*",	  "-dumpbase*",
						  "-dumpdir",	  "-idirafter",
						  "-imacros",	  "-include",
						  "-include-pch", "-iquote",
						  "-isysroot",	  "-isystem",
						  "-mllvm",	  "-resource-dir",
						  "-target",	  "--param",
						  "--sysroot",	  NULL };

/* Linkers take one dash or two before a long option; these have one. */
static const char *const linker_stops[] = { "-version",
					    "-help",
					    "-target-help",
					    "-print-sysroot",
					    "-lto-emit-*",
					    "-plugin-opt=emit-*",
					    "-thinlto-index-only*",
					    "-plugin-opt=thinlto-index-only*",
					    NULL };
static const char *const only_for_linkers[] = {
	"-m", "-melf*", "-dynamic-linker", "--eh-frame-hdr", "--start-group", "--gc-sections", NULL
};

struct parser {
	struct link_command *command;
	struct expansion expansion;
	size_t at;
	bool stops, has_object, out_of_memory;
	bool wants_lto, uses_lld;
};

static bool matches(const char *word, const char *const *patterns)
{
	for (; *patterns; patterns++) {
		size_t length = strcspn(*patterns, "*");

		if (strncmp(word, *patterns, length) == 0 && ((*patterns)[length] || !word[length]))
			return true;
	}
	return false;
}

static bool equal(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

static void find_tool(struct link_command *command)
{
	const char *const *words = command->words;
	size_t first = 1;

	command->tool = tool_named(words[0]);
	if (command->tool == TOOL_LINKER && command->word_count > 2 &&
	    (equal(words[1], "-run") || equal(words[1], "--run")))
		first = 2; /* mold -run COMMAND */
	else if (command->tool != TOOL_WRAPPER)
		return;
	command->tool = TOOL_UNKNOWN;
	for (size_t i = first; i < command->word_count; i++) {
		enum tool tool = strchr(words[i], '=') ? TOOL_UNKNOWN : tool_named(words[i]);

		if (tool != TOOL_UNKNOWN && tool != TOOL_WRAPPER && words[i][0] != '-' &&
		    !equal(words[i - 1], "-o")) {
			command->tool = tool;
			command->tool_index = i;
			return;
		}
	}
}

static bool add_for_linker(struct parser *p, const char *word, struct pgo_error *err)
{
	word_list words = { 0 };
	bool ok = word ? words_expand(&p->expansion, word, &words, err) : pgo_fail_nomem(err);

	for (size_t i = 0; ok && i < words.count; i++)
		ok = pgo_vec_push(&p->command->arguments,
				  (struct argument){ words.items[i], true }) ||
		     pgo_fail_nomem(err);
	pgo_vec_deinit(&words);
	return ok;
}

/* `list` starts at its first comma. */
static bool add_comma_list(struct parser *p, const char *list, struct pgo_error *err)
{
	for (size_t length; *list++; list += length) {
		length = strcspn(list, ",");
		if (!add_for_linker(p, pgo_arena_text(&p->command->arena, list, length), err))
			return false;
	}
	return true;
}

static bool add_arguments(struct parser *p, const word_list *words, struct pgo_error *err)
{
	struct link_command *command = p->command;
	bool ok = true;

	for (size_t i = 0; ok && i < words->count; i++) {
		const char *word = words->items[i];

		if (!command->bare && equal(word, "-Xlinker") && i + 1 < words->count)
			ok = add_for_linker(p, words->items[++i], err);
		else if (!command->bare && pgo_starts_with(word, "-Wl,"))
			ok = add_comma_list(p, word + strlen("-Wl"), err);
		else if (!pgo_vec_push(&command->arguments,
				       (struct argument){ word, command->bare }))
			ok = pgo_fail_nomem(err);
	}
	return ok;
}

static bool looks_bare(const word_list *words)
{
	bool bare = false;

	for (size_t i = 0; i < words->count; i++) {
		if (pgo_starts_with(words->items[i], "-Wl,") || equal(words->items[i], "-Xlinker"))
			return false;
		bare |= matches(words->items[i], only_for_linkers);
	}
	return bare;
}

static bool read_arguments(struct parser *p, struct pgo_error *err)
{
	struct link_command *command = p->command;
	word_list words = { 0 };
	bool ok = true;

	for (size_t i = command->tool_index + 1; ok && i < command->word_count; i++)
		ok = words_expand(&p->expansion, command->words[i], &words, err);
	command->bare = command->tool == TOOL_LINKER || command->tool == TOOL_LLD ||
			(command->tool == TOOL_UNKNOWN && looks_bare(&words));
	ok = ok && add_arguments(p, &words, err);
	command->has_response_file = p->expansion.files > 0;
	pgo_vec_deinit(&words);
	return ok;
}

/* Steps to the next argument that goes the same way as this one, and returns it; else "". */
static const char *take_value(struct parser *p)
{
	const struct argument *all = p->command->arguments.items;
	bool for_linker = all[p->at].for_linker;

	/* clang drops the empty items of a -Wl list, and with GCC such a value is of no use. */
	while (p->at + 1 < p->command->arguments.count && all[p->at + 1].for_linker == for_linker)
		if (*all[++p->at].text || !for_linker)
			return all[p->at].text;
	return "";
}

/* The value, if `word` is NAME=VALUE or NAME and then VALUE; else NULL. */
static const char *option_value(struct parser *p, const char *word, const char *name)
{
	size_t length = strlen(name);

	if (strncmp(word, name, length) != 0)
		return NULL;
	if (word[length])
		return word[length] == '=' ? word + length + 1 : NULL;
	return take_value(p);
}

static const char *output_value(struct parser *p, const char *word)
{
	static const char *const others[] = { "-object*", "-orphan-handling*", "-out-implib*",
					      NULL };

	if (pgo_starts_with(word, "-o") && !matches(word, others))
		return word[2] ? word + 2 : take_value(p);
	return option_value(p, word, "--output");
}

static void note_input(struct parser *p, const char *word)
{
	p->out_of_memory |= !pgo_vec_push(&p->command->inputs, word);
	p->has_object |= is_object_name(word) || is_source_name(word);
}

static void read_plugin_option(struct parser *p, const char *value)
{
	if (pgo_starts_with(value, "obj-path="))
		p->command->lto_path = value + strlen("obj-path=");
	else if (equal(value, "save-temps"))
		p->command->keeps_lto_objects = true;
}

static void read_linker_argument(struct parser *p, struct argument *argument)
{
	struct link_command *command = p->command;
	const char *word = argument->text, *value;
	const char *option = pgo_starts_with(word, "--") ? word + 1 : word;

	if (pgo_starts_with(word, OWN_PREFIX)) {
		argument->text = NULL;
		command->edited = true;
		p->out_of_memory |= !pgo_vec_push(&command->own_options, word + strlen(OWN_PREFIX));
	} else if (equal(word, "-M") || equal(option, "-print-map")) {
		/* lld would prefer it to our -Map. */
		argument->text = NULL;
		command->edited = command->prints_map = true;
	} else if (matches(option, linker_stops)) {
		p->stops = true;
	} else if (equal(word, "-r") || equal(option, "-relocatable")) {
		command->partial = true;
	} else if (equal(option, "-cref")) {
		command->prints_cross_references = true;
	} else if ((value = option_value(p, option, "-Map"))) {
		command->user_map = value;
	} else if ((value = option_value(p, option, "-plugin-opt"))) {
		read_plugin_option(p, value);
	} else if ((value = option_value(p, option, "-lto-obj-path"))) {
		command->lto_path = value;
	} else if ((value = option_value(p, option, "-plugin"))) {
		if (strstr(basename(value), "LLVMgold"))
			command->llvm_plugin = p->at + 1;
	} else if ((value = output_value(p, word))) {
		command->output = value;
	} else if ((word[0] && word[0] != '-') || pgo_starts_with(word, "-l")) {
		note_input(p, word);
	}
}

static void read_driver_argument(struct parser *p, const char *word)
{
	struct link_command *command = p->command;
	const char *value;

	if (matches(word, driver_stops)) {
		p->stops = true;
	} else if (equal(word, "-r")) {
		command->partial = true;
	} else if (matches(word, driver_takes_value)) {
		take_value(p);
	} else if (pgo_starts_with(word, "-x")) {
		command->compiles |= !equal(word[2] ? word + 2 : take_value(p), "none");
	} else if (equal(word, "-flto") || pgo_starts_with(word, "-flto=") ||
		   equal(word, "-fno-lto")) {
		p->wants_lto = !equal(word, "-fno-lto");
		if (equal(word, "-flto=thin") || equal(word, "-flto=full"))
			command->tool = command->tool == TOOL_DRIVER ? TOOL_CLANG : command->tool;
	} else if ((value = option_value(p, word, "-fuse-ld"))) {
		p->uses_lld = tool_named(value) == TOOL_LLD;
	} else if ((value = option_value(p, word, "--ld-path")) ||
		   (value = option_value(p, word, "-wrapper"))) {
		p->uses_lld |= tool_named(value) == TOOL_LLD;
		command->wrapped |= equal(word, "-wrapper");
		command->delegated = equal(basename(value), PROGRAM);
	} else if ((value = output_value(p, word))) {
		command->output = value;
	} else if (word[0] != '-' || !word[1] || pgo_starts_with(word, "-l")) {
		note_input(p, word);
		command->compiles |= word[0] != '-' && is_source_name(word);
	}
}

/* The driver's arguments are read first, as the linker's override them. */
static void read_all(struct parser *p)
{
	struct link_command *command = p->command;

	for (p->at = 0; p->at < command->arguments.count; p->at++)
		if (!command->arguments.items[p->at].for_linker)
			read_driver_argument(p, command->arguments.items[p->at].text);
	for (p->at = 0; p->at < command->arguments.count; p->at++)
		if (command->arguments.items[p->at].for_linker)
			read_linker_argument(p, &command->arguments.items[p->at]);
}

bool command_parse(const char *const *words, size_t count, bool known_to_link,
		   struct link_command *ret, struct pgo_error *err)
{
	struct parser p = { ret, { &ret->arena } };

	*ret = (struct link_command){ .words = words, .word_count = count };
	find_tool(ret);
	if (ret->tool == TOOL_OTHER && !known_to_link)
		return true;
	if (!read_arguments(&p, err))
		return false;
	read_all(&p);
	if (p.out_of_memory)
		return pgo_fail_nomem(err);

	bool known = known_to_link || ret->tool != TOOL_UNKNOWN;

	ret->links = !p.stops && (known ? ret->inputs.count > 0 : p.has_object && ret->output);
	if (!ret->output)
		ret->output = "a.out";
	ret->llvm_lto = ret->tool == TOOL_LLD || p.uses_lld || ret->llvm_plugin ||
			(ret->tool == TOOL_CLANG && p.wants_lto);
	ret->keeps_lto_objects |= ret->lto_path != NULL;
	return true;
}

void command_free(struct link_command *command)
{
	pgo_vec_deinit(&command->arguments);
	pgo_vec_deinit(&command->inputs);
	pgo_vec_deinit(&command->own_options);
	pgo_arena_deinit(&command->arena);
}
