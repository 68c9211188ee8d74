/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/gcc_dump.h"

/* A name that the source gave with asm("name") starts with an asterisk. */
static struct gcc_text plain_symbol(struct gcc_text symbol)
{
	gcc_text_take(&symbol, "*");
	return symbol;
}

/* "NAME (SYMBOL, funcdef_no=1, ...)", where the name can hold anything. */
static struct gcc_text symbol_of_heading(struct gcc_text heading)
{
	const char *end = gcc_text_find(heading, ", funcdef_no=");
	const char *start = end ? memrchr(heading.at, '(', (size_t)(end - heading.at)) : NULL;

	return start ? plain_symbol((struct gcc_text){ start + 1, end })
		     : (struct gcc_text){ heading.at, heading.at };
}

static bool add_function(struct gcc_dump *dump, struct gcc_text symbol, uint32_t *ret)
{
	*ret = pgo_names_add(&dump->symbols, symbol.at, gcc_text_size(symbol));
	if (*ret == PGO_NO_INDEX)
		return false;
	return *ret < dump->functions.count ||
	       pgo_vec_push(&dump->functions, (struct gcc_dump_function){ 0 });
}

static void read_function_line(struct gcc_dump *dump, struct gcc_dump_function *function,
			       struct gcc_text line)
{
	uint64_t number;

	if (gcc_text_take(&line, "Read edge from ")) {
		gcc_text_take_until(&line, ':');
		if (gcc_text_take_number(&line, &number)) {
			function->weight = pgo_add_sat(function->weight, number);
			function->max_count = PGO_MAX(function->max_count, number);
		}
	} else if (gcc_text_take(&line, " Profile feedback for function is ")) {
		dump->has_profile = true;
		function->accepted = gcc_text_starts_with(line, "available");
	} else if (gcc_text_take_number(&line, &number) &&
		   gcc_text_is(line, " instrumentation edges")) {
		function->counters = (uint32_t)number;
	}
}

static void read_symbol_line(struct gcc_dump_function *function, struct gcc_text line)
{
	uint64_t number;

	if (gcc_text_take(&line, "  Profile id: ")) {
		if (gcc_text_take_number(&line, &number))
			function->ident = (uint32_t)number;
	} else if (gcc_text_take(&line, "  Visibility:")) {
		function->local = true;
		while (line.at < line.end) {
			struct gcc_text word = gcc_text_take_word(&line);

			function->local &= !gcc_text_is(word, "public");
			function->weak |= gcc_text_is(word, "weak") ||
					  gcc_text_is(word, "comdat") ||
					  gcc_text_is(word, "external");
		}
	}
}

/* Each entry starts with "SYMBOL/NUMBER (NAME)", and its other lines are indented. */
static void read_symbol_table(struct gcc_dump *dump, struct gcc_text text)
{
	uint32_t index = PGO_NO_INDEX;

	while (text.at < text.end) {
		struct gcc_text line = gcc_text_take_until(&text, '\n');

		if (gcc_text_is(line, "{"))
			return; /* the functions' bodies follow */
		if (!gcc_text_starts_with(line, " ")) {
			struct gcc_text symbol = plain_symbol(gcc_text_take_until(&line, '/'));

			index = pgo_names_find(&dump->symbols, symbol.at, gcc_text_size(symbol));
		} else if (index != PGO_NO_INDEX) {
			read_symbol_line(&dump->functions.items[index], line);
		}
	}
}

bool gcc_dump_read(struct gcc_dump *dump, struct gcc_text text)
{
	uint32_t index = PGO_NO_INDEX;

	while (text.at < text.end) {
		struct gcc_text line = gcc_text_take_until(&text, '\n');

		if (gcc_text_is(line, "Symbol table:")) {
			dump->is_whole = true;
			read_symbol_table(dump, text);
			break;
		}
		if (gcc_text_take(&line, ";; Function ")) {
			struct gcc_text symbol = symbol_of_heading(line);

			index = PGO_NO_INDEX;
			if (gcc_text_size(symbol) && !add_function(dump, symbol, &index))
				return false;
		} else if (index != PGO_NO_INDEX) {
			read_function_line(dump, &dump->functions.items[index], line);
		}
	}
	return true;
}

void gcc_dump_deinit(struct gcc_dump *dump)
{
	pgo_names_deinit(&dump->symbols);
	pgo_vec_deinit(&dump->functions);
}
