/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/definitions.h"

#include <ctype.h>

#include "codec/bitcode.h"
#include "elf/symbols.h"

static bool add(struct definitions *definitions, const char *name, size_t length, unsigned flags,
		struct pgo_error *err)
{
	if (!pgo_vec_reserve(&definitions->flags, 1))
		return pgo_fail_nomem(err);

	uint32_t number = pgo_names_add(&definitions->names, name, length);

	if (number == PGO_NO_INDEX)
		return pgo_fail_nomem(err);
	if (number == definitions->flags.count)
		definitions->flags.items[definitions->flags.count++] = (uint8_t)flags;
	return true;
}

static bool read_elf(struct definitions *definitions, struct pgo_object *obj, struct pgo_error *err)
{
	if (!pgo_symbols_index(obj, err))
		return false;
	for (uint32_t i = 0; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol->type != STT_FUNC || !symbol->defined)
			continue;

		bool alias = symbol->next_alias ||
			     pgo_symbol_at(obj, symbol->section, symbol->value) != i;
		unsigned flags = (symbol->binding == STB_LOCAL ? DEFINITION_LOCAL : 0) |
				 (symbol->binding == STB_WEAK ? DEFINITION_WEAK : 0) |
				 (alias ? DEFINITION_ALIAS : 0);

		if (!add(definitions, symbol->name, strlen(symbol->name), flags, err))
			return false;
	}
	return true;
}

static bool read_bitcode(struct definitions *definitions, struct pgo_bytes bitcode,
			 struct pgo_error *err)
{
	struct pgo_bitcode_symbols symbols;
	struct pgo_bitcode_symbol symbol;

	if (!pgo_bitcode_symbols_open(bitcode, &symbols, err))
		return false;
	for (size_t i = 0; i < symbols.count; i++) {
		if (!pgo_bitcode_symbol(&symbols, i, &symbol, err))
			return false;
		if (symbol.defined && symbol.function &&
		    !add(definitions, (const char *)symbol.name.data, symbol.name.size,
			 (symbol.global ? 0 : DEFINITION_LOCAL) |
				 (symbol.weak ? DEFINITION_WEAK : 0),
			 err))
			return false;
	}
	return true;
}

bool definitions_read_object(struct definitions *definitions, struct pgo_bytes object,
			     struct pgo_error *err)
{
	if (pgo_is_bitcode(object))
		return read_bitcode(definitions, object, err);

	struct pgo_object *obj = pgo_object_create(object.data, object.size, err);
	bool ok = obj && read_elf(definitions, obj, err);

	pgo_object_destroy(obj);
	return ok;
}

/*
 * In IR a definition starts with two lines such as these, of which the first can be missing:
 *
 *	; Function Attrs: noprofile nounwind
 *	define internal i32 @name(i32 %0) #1 !prof !38 {
 */
static bool contains(struct pgo_bytes line, const char *text)
{
	return memmem(line.data, line.size, text, strlen(text)) != NULL;
}

static unsigned flags_of(struct pgo_bytes attributes, struct pgo_bytes line)
{
	unsigned flags = contains(line, " !prof !") ? DEFINITION_HAS_COUNTS : 0;

	if (pgo_bytes_start_with(line, "define internal ") ||
	    pgo_bytes_start_with(line, "define private "))
		flags |= DEFINITION_LOCAL;
	if (pgo_bytes_start_with(line, "define weak") ||
	    pgo_bytes_start_with(line, "define linkonce") ||
	    pgo_bytes_start_with(line, "define available_externally "))
		flags |= DEFINITION_WEAK;
	if (pgo_bytes_start_with(attributes, "; Function Attrs:") &&
	    (contains(attributes, " noprofile") || contains(attributes, " skipprofile") ||
	     contains(attributes, " naked")))
		flags |= DEFINITION_NO_COUNTERS;
	return flags;
}

/* A name with unusual characters is in quotes, where \XX is a byte. Returns its length. */
static size_t copy_name(const uint8_t *at, const uint8_t *end, char *to)
{
	bool quoted = at < end && *at == '"';
	size_t length = 0;

	for (at += quoted; at < end && *at != (quoted ? '"' : '('); at++) {
		if (*at == '\\' && end - at > 2 && isxdigit(at[1]) && isxdigit(at[2])) {
			to[length++] =
				(char)strtoul((char[]){ (char)at[1], (char)at[2], 0 }, NULL, 16);
			at += 2;
		} else {
			to[length++] = (char)*at;
		}
	}
	return length;
}

static bool read_definition(struct definitions *definitions, struct pgo_bytes attributes,
			    struct pgo_bytes line, struct pgo_error *err)
{
	const uint8_t *sign = memchr(line.data, '@', line.size);

	if (!sign)
		return true;

	char *name = malloc(line.size);

	if (!name)
		return pgo_fail_nomem(err);

	bool ok = add(definitions, name, copy_name(sign + 1, line.data + line.size, name),
		      flags_of(attributes, line), err);

	free(name);
	return ok;
}

bool definitions_read_ir(struct definitions *definitions, struct pgo_bytes text,
			 struct pgo_error *err)
{
	struct pgo_bytes previous = { 0 };

	definitions->from_ir = true;
	for (size_t at = 0; at < text.size; at += previous.size + 1) {
		const uint8_t *start = text.data + at, *end = memchr(start, '\n', text.size - at);
		struct pgo_bytes line = { start, end ? (size_t)(end - start) : text.size - at };

		if (pgo_bytes_start_with(line, "define ") &&
		    !read_definition(definitions, previous, line, err))
			return false;
		previous = line;
	}
	return true;
}

const uint8_t *definitions_find(const struct definitions *definitions, const char *name)
{
	uint32_t number = pgo_names_find(&definitions->names, name, strlen(name));

	return number < definitions->flags.count ? &definitions->flags.items[number] : NULL;
}

void definitions_deinit(struct definitions *definitions)
{
	pgo_names_deinit(&definitions->names);
	pgo_vec_deinit(&definitions->flags);
	definitions->from_ir = false;
}
