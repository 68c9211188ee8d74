/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <sys/stat.h>

#include "cli/console.h"
#include "support/memory.h"

#define COMMON(member) offsetof(struct common_settings, member)

const struct cli_option options_common[] = {
	{ "format", 0, OPTION_TEXT, COMMON(format), "FORMAT", "write the output in FORMAT" },
	{ "demangle", 'C', OPTION_FLAG, COMMON(demangle), NULL, "decode C++ and Rust names" },
	{ "wide", 'w', OPTION_FLAG, COMMON(wide), NULL, "do not shorten long names or lines" },
	{ "color", 0, OPTION_TEXT, COMMON(color), "[WHEN]", "use colour: auto, always or never" },
	{ "help", 'H', OPTION_FLAG, COMMON(help), NULL, "show this help" },
	{ "version", 'V', OPTION_FLAG, COMMON(version), NULL, "show the version" },
	{ 0 },
};

/* What getopt_long returns for the first option without a letter. */
enum {
	FIRST_LONG_CODE = 256
};

struct binding {
	const struct cli_option *option;
	void *member;
	int code;
};

struct parser {
	PGO_VEC(struct binding) bindings;
	PGO_VEC(struct option) longs;
	PGO_VEC(char) letters;
	bool like_objdump; /* -v is --version too; a gate must never take it for that, and pass */
};

static bool parse_number(const char *text, uint64_t *ret)
{
	char *end;

	errno = 0;
	*ret = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
	return isdigit((unsigned char)*text) && !*end && !errno;
}

bool options_parse_real(const char *text, double *ret)
{
	char *end;

	*ret = strtod(text, &end);
	if (end == text || !isfinite(*ret))
		return false;
	if (*end == '%') {
		*ret /= 100;
		end++;
	}
	return !*end;
}

static bool parse_choice(const char *choices, const char *text, int *ret)
{
	for (*ret = 1;; ++*ret) {
		size_t length = strcspn(choices, "|");

		if (length == strlen(text) && strncasecmp(choices, text, length) == 0)
			return true;
		if (!choices[length])
			return false;
		choices += length + 1;
	}
}

static bool store(const struct binding *binding, const char *value)
{
	struct pgo_count *count = binding->member;
	struct real_option *real = binding->member;
	struct stat status;

	switch (binding->option->kind) {
	case OPTION_FLAG:
		*(bool *)binding->member = true;
		break;
	case OPTION_TEXT:
		*(const char **)binding->member = value;
		break;
	case OPTION_LIST:
		vec_push((string_list *)binding->member, value);
		break;
	case OPTION_DIRECTORIES:
		vec_push((string_list *)binding->member, value);
		/* A mistyped one would only turn into missing results. */
		return stat(value, &status) == 0 && S_ISDIR(status.st_mode);
	case OPTION_NUMBER:
		return count->known = parse_number(value, &count->value);
	case OPTION_REAL:
		return real->given = options_parse_real(value, &real->value);
	case OPTION_CHOICE:
		return parse_choice(binding->option->argument, value, binding->member);
	}
	return true;
}

static void declare(struct parser *parser, const struct cli_option *option, void *settings)
{
	for (; option && option->name; option++) {
		int code = option->letter ? option->letter
					  : FIRST_LONG_CODE + (int)parser->bindings.count;
		int has_arg = no_argument;

		if (option->argument)
			has_arg = *option->argument == '[' ? optional_argument : required_argument;
		vec_push(&parser->bindings,
			 (struct binding){ option, (char *)settings + option->offset, code });
		vec_push(&parser->longs, (struct option){ option->name, has_arg, NULL, code });
		if (option->letter)
			vec_push(&parser->letters, option->letter);
		if (option->letter && has_arg == required_argument)
			vec_push(&parser->letters, ':');
	}
}

static const struct binding *find_binding(const struct parser *parser, int code)
{
	if (code == 'v' && parser->like_objdump)
		code = 'V';
	for (size_t i = 0; i < parser->bindings.count; i++)
		if (parser->bindings.items[i].code == code)
			return &parser->bindings.items[i];
	return NULL;
}

static const char *expected_value(const struct cli_option *option)
{
	if (option->kind == OPTION_CHOICE)
		return option->argument;
	return option->kind == OPTION_DIRECTORIES ? "a directory" : "a number";
}

static void report_bad_option(const struct command *command, const struct parser *parser, int code,
			      const char *word)
{
	const struct binding *binding = find_binding(parser, optopt);

	if (binding)
		console_usage_error(command, "--%s %s", binding->option->name,
				    code == ':' ? "needs a value" : "takes no value");
	else if (optopt)
		console_usage_error(command, "unknown option '-%c'", optopt);
	else
		console_usage_error(command, "unknown or ambiguous option '%s'", word);
}

static bool read_options(const struct command *command, const struct parser *parser, int argc,
			 char **argv)
{
	for (;;) {
		int code =
			getopt_long(argc, argv, parser->letters.items, parser->longs.items, NULL);

		if (code == -1)
			return true;

		const struct binding *binding = find_binding(parser, code);

		if (!binding) {
			report_bad_option(command, parser, code, argv[optind - 1]);
			return false;
		}
		if (!store(binding, optarg ? optarg : "")) {
			const struct cli_option *option = binding->option;

			console_usage_error(command, "--%s takes %s, not '%s'", option->name,
					    expected_value(option), optarg);
			return false;
		}
	}
}

bool options_parse(struct cli *cli, struct common_settings *common, void *settings, int argc,
		   char **argv)
{
	struct parser parser = { .like_objdump = !cli->command->name };

	if (cli->command->runs_program)
		vec_push(&parser.letters, '+');
	vec_push(&parser.letters, ':');
	if (parser.like_objdump)
		vec_push(&parser.letters, 'v');
	declare(&parser, cli->command->options, settings);
	declare(&parser, options_common, common);
	vec_push(&parser.longs, (struct option){ 0 });
	vec_push(&parser.letters, '\0');

	bool ok = read_options(cli->command, &parser, argc, argv);

	cli->operands = argv + optind;
	cli->operand_count = (size_t)(argc - optind);
	pgo_vec_deinit(&parser.bindings);
	pgo_vec_deinit(&parser.longs);
	pgo_vec_deinit(&parser.letters);
	return ok;
}

void options_deinit(const struct command *command, void *settings)
{
	for (const struct cli_option *option = command->options; option && option->name; option++)
		if (option->kind == OPTION_LIST || option->kind == OPTION_DIRECTORIES)
			pgo_vec_deinit((string_list *)((char *)settings + option->offset));
}
