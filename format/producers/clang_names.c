/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "producers/clang_names.h"

#include "base/util.h"

bool pgo_clang_made_function(const char *symbol)
{
	static const char *const prefixes[] = {
		/* Thunks, and the wrappers and initialisers of thread-local variables. */
		"_ZTh",
		"_ZTv",
		"_ZTc",
		"_ZTW",
		"_ZTH",
		"__tls_init",
		/* Static initialisers and finalisers. */
		"_GLOBAL__",
		"_ZGI",
		"__cxx_global_",
		"__dtor_",
		/* Helpers of code generation and of control-flow integrity. */
		"__clang_",
		"__llvm_",
		"__x86_",
		"OUTLINED_FUNCTION_",
		"__cfi_",
		"__typeid_",
		".",
	};
	static const char *const parts[] = { ".module_ctor", ".module_dtor", ".resolver", ".cfi_jt",
					     "8__invokeE" };

	for (size_t i = 0; i < PGO_LENGTH(prefixes); i++)
		if (pgo_starts_with(symbol, prefixes[i]))
			return true;
	for (size_t i = 0; i < PGO_LENGTH(parts); i++)
		if (strstr(symbol, parts[i]))
			return true;
	return false;
}

bool pgo_clang_is_library_function(const char *symbol)
{
	if (!pgo_starts_with(symbol, "_Z"))
		return false;

	/* Past the marks of a local name, of a nested name and of its qualifiers. */
	const char *scope = symbol + 1 + strspn(symbol + 1, "ZNKVRO");
	size_t digits = strspn(scope, "0123456789");

	return *scope == 'S' || (digits && pgo_starts_with(scope + digits, "__"));
}

/* Past an identifier and the length that stands before it. */
static const char *skip_identifier(const char *at)
{
	char *identifier;
	size_t length = strtoul(at, &identifier, 10);

	return identifier + strnlen(identifier, length);
}

/* C1, C2, D0, D1, D2 or aS, before an "E", a template's "I" or a tag's "B"; or CI1 or CI2. */
static bool is_special_name(const char *at)
{
	if (pgo_starts_with(at, "CI"))
		return at[2] == '1' || at[2] == '2';
	return (pgo_starts_with(at, "aS") ||
		((*at == 'C' || *at == 'D') && at[1] >= '0' && at[1] <= '2')) &&
	       at[2] && strchr("EIB", at[2]);
}

bool pgo_clang_is_special_member(const char *symbol)
{
	if (!pgo_starts_with(symbol, "_ZN") && !pgo_starts_with(symbol, "_ZZ"))
		return false;

	const char *at = symbol + strlen("_Z");

	if (*at == 'N')
		at += 1 + strspn(at + 1, "rVKROH");
	for (;;) {
		if (*at >= '1' && *at <= '9')
			at = skip_identifier(at);
		else if (*at == 'L' || *at == 'B')
			at++;
		else if (*at == 'S' && at[1])
			at += 2;
		else
			break;
	}
	if (*at == 'E' || (*at >= 'a' && *at <= 'z'))
		return is_special_name(at);
	/* Where template arguments or an enclosing function end takes a demangler to tell. */
	for (; *at; at++)
		if (is_special_name(at))
			return true;
	return false;
}

bool pgo_clang_names_template(const char *symbol)
{
	if (!pgo_starts_with(symbol, "_Z"))
		return false;
	for (const char *at = symbol; *at;
	     at = *at >= '1' && *at <= '9' ? skip_identifier(at) : at + 1)
		if (*at == 'I')
			return true;
	return false;
}
