/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/escape.h"
#include "elf/dynamic.h"
#include "views/llvm.h"
#include "views/machines.h"

void llvm_print_header(struct doc *doc, const struct binary *binary)
{
	struct pgo_target target = binary->obj->target;
	const char *soname = pgo_dynamic_next_string(binary->obj, DT_SONAME, &(size_t){ 0 });

	pgo_out_text(doc->out, "\nFile: ");
	pgo_escape_text(doc->out, binary->path);
	if (binary->member) {
		pgo_out_char(doc->out, '(');
		pgo_escape_text(doc->out, binary->member);
		pgo_out_char(doc->out, ')');
	}
	pgo_out_printf(doc->out, "\nFormat: %s\nArch: %s\nAddressSize: %ubit\nLoadName: ",
		       machine_llvm_format(target), machine_llvm_architecture(target),
		       target.address_size * 8U);
	pgo_escape_text(doc->out, soname ? soname : "<Not found>");
	pgo_out_char(doc->out, '\n');
}
