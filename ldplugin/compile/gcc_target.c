/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/gcc_target.h"

#include <fnmatch.h>

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static bool is_symbol_character(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' ||
	       c == '.' || c == '$' || (c & 0x80);
}

/* With its quotes, if it has any: in Intel's syntax, GCC 16 quotes every symbol. */
static struct gcc_text take_name(struct gcc_text *text)
{
	struct gcc_text name = { text->at, text->at };

	if (gcc_text_take(text, "\"")) {
		gcc_text_take_until(text, '"');
		name.end = text->at;
		return name;
	}
	while (name.end < text->end && is_symbol_character(*name.end))
		name.end++;
	text->at = name.end;
	return name;
}

/* The name, if it is that of a symbol which the object will have. */
static struct gcc_text as_symbol(struct gcc_text name)
{
	struct gcc_text bare = gcc_text_unquoted(name);

	if (bare.at == bare.end || is_digit(*bare.at) || *bare.at == '.' || *bare.at == '$')
		name.end = name.at;
	return name;
}

static bool is_operand_end(struct gcc_text rest)
{
	return rest.at == rest.end || gcc_text_is_blank(*rest.at);
}

static bool is_x86_register(struct gcc_text name)
{
	static const char *const legacy[] = { "ax", "bx", "cx", "dx", "si", "di", "bp", "sp" };
	uint64_t number;

	if (!gcc_text_take(&name, "r") && !gcc_text_take(&name, "e"))
		return false;
	for (size_t i = 0; i < PGO_LENGTH(legacy); i++)
		if (gcc_text_is(name, legacy[i]))
			return true;
	return gcc_text_take_number(&name, &number) && number >= 8 && number < 32 &&
	       name.at == name.end;
}

static void read_x86_operand(struct gcc_text operand, bool intel_syntax,
			     struct gcc_instruction *instruction)
{
	bool in_memory = gcc_text_take(&operand, "*") || gcc_text_take(&operand, "[");

	if (intel_syntax &&
	    (gcc_text_take(&operand, "QWORD PTR ") || gcc_text_take(&operand, "DWORD PTR ")))
		in_memory = true;

	struct gcc_text name = take_name(&operand);

	/* With -fno-plt, a call to a known function goes through its entry in the GOT. */
	if (in_memory ? gcc_text_starts_with(operand, "@GOT")
		      : !(intel_syntax && is_x86_register(name))) {
		gcc_text_take(&operand, "@PLT");
		if (in_memory || is_operand_end(operand))
			instruction->symbol = as_symbol(name);
	} else {
		instruction->indirect = true;
	}
}

static struct gcc_instruction decode_x86(struct gcc_text line, bool intel_syntax)
{
	struct gcc_text mnemonic = gcc_text_take_word(&line);
	struct gcc_instruction instruction = { 0 };

	if (gcc_text_is(mnemonic, "notrack"))
		mnemonic = gcc_text_take_word(&line);
	if (gcc_text_is(mnemonic, "call"))
		instruction.transfer = GCC_TRANSFER_CALL;
	else if (gcc_text_is(mnemonic, "jmp"))
		instruction.transfer = GCC_TRANSFER_JUMP;
	if (instruction.transfer)
		read_x86_operand(line, intel_syntax, &instruction);
	return instruction;
}

static struct gcc_instruction decode_aarch64(struct gcc_text line, bool intel_syntax)
{
	struct gcc_text mnemonic = gcc_text_take_word(&line), name = take_name(&line);
	struct gcc_instruction instruction = { 0 };

	(void)intel_syntax;
	if (gcc_text_is(mnemonic, "bl") || gcc_text_is(mnemonic, "blr"))
		instruction.transfer = GCC_TRANSFER_CALL;
	else if (gcc_text_is(mnemonic, "b") || gcc_text_is(mnemonic, "br"))
		instruction.transfer = GCC_TRANSFER_JUMP;
	else
		return instruction;
	instruction.indirect = gcc_text_ends_with(mnemonic, "r");
	if (!instruction.indirect && is_operand_end(line))
		instruction.symbol = as_symbol(name);
	return instruction;
}

const struct gcc_target *gcc_target_named(const char *triple)
{
	static const struct gcc_target x86 = { "# ", "# 0 \"\" 2", "\t# ", decode_x86 };
	static const struct gcc_target aarch64 = { "// ", "// 0 \"\" 2", "\t// ", decode_aarch64 };

	if (pgo_starts_with(triple, "x86_64-") || fnmatch("i[3-6]86-*", triple, 0) == 0)
		return &x86;
	return pgo_starts_with(triple, "aarch64") ? &aarch64 : NULL;
}
