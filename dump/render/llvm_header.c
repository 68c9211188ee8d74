/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/cursor.h"
#include "render/escape.h"
#include "render/llvm.h"
#include "render/overview.h"

/* Only where it is not libbfd's. */
static const char *llvm_format_name(struct pgo_target target)
{
	if (target.machine == EM_MIPS)
		return target.address_size == 8 ? "elf64-mips" : "elf32-mips";
	return file_format_name(target);
}

static const char *architecture_name(struct pgo_target target)
{
	/* By address size, then by byte order. */
	static const struct {
		uint16_t machine;
		const char *names[2][2];
	} architectures[] = {
		{ EM_X86_64, { { "x86_64" }, { "x86_64" } } },
		{ EM_386, { { "i386" } } },
		{ EM_AARCH64, { { "aarch64", "aarch64_be" }, { "aarch64", "aarch64_be" } } },
		{ EM_ARM, { { "arm", "arm" } } },
		{ EM_RISCV, { { "riscv32" }, { "riscv64" } } },
		{ EM_PPC, { { "powerpcle", "powerpc" } } },
		{ EM_PPC64, { { NULL }, { "powerpc64le", "powerpc64" } } },
		{ EM_S390, { { NULL }, { NULL, "s390x" } } },
		{ EM_LOONGARCH, { { "loongarch32" }, { "loongarch64" } } },
		{ EM_MIPS, { { "mipsel", "mips" }, { "mips64el", "mips64" } } },
	};
	const char *name = NULL;

	for (size_t i = 0; i < PGO_LENGTH(architectures); i++)
		if (architectures[i].machine == target.machine)
			name = architectures[i].names[target.address_size == 8][target.big_endian];
	return name ? name : "unknown";
}

static const char *soname_in(struct pgo_object *obj, uint32_t dynamic)
{
	uint32_t string_table = obj->sections[dynamic].link;
	struct pgo_bytes entries, strings;
	struct pgo_error unused;
	uint64_t tag, value;
	const char *name;

	if (string_table >= obj->section_count ||
	    !pgo_section_data(obj, dynamic, &entries, &unused) ||
	    !pgo_section_data(obj, string_table, &strings, &unused))
		return NULL;

	struct pgo_cursor c = pgo_cursor_over(entries, obj->target.big_endian, &unused);

	do {
		if (!pgo_read_uint(&c, "tag", obj->target.address_size, &tag) ||
		    !pgo_read_uint(&c, "value", obj->target.address_size, &value))
			return NULL;
	} while (tag != DT_SONAME);
	c = pgo_cursor_over(strings, false, &unused);
	return pgo_seek(&c, "name", value) && pgo_read_string(&c, "name", &name) ? name : NULL;
}

static const char *soname_of(struct pgo_object *obj)
{
	for (uint32_t i = 1; i < obj->section_count; i++)
		if (obj->sections[i].type == SHT_DYNAMIC)
			return soname_in(obj, i);
	return NULL;
}

void print_llvm_header(struct doc *doc, const struct subject *subject)
{
	struct pgo_target target = subject->obj->target;
	const char *soname = soname_of(subject->obj);

	pgo_out_text(doc->out, "\nFile: ");
	pgo_escape_text(doc->out, subject->path);
	if (subject->member) {
		pgo_out_char(doc->out, '(');
		pgo_escape_text(doc->out, subject->member);
		pgo_out_char(doc->out, ')');
	}
	pgo_out_printf(doc->out, "\nFormat: %s\nArch: %s\nAddressSize: %ubit\nLoadName: ",
		       llvm_format_name(target), architecture_name(target),
		       target.address_size * 8U);
	pgo_escape_text(doc->out, soname ? soname : "<Not found>");
	pgo_out_char(doc->out, '\n');
}
