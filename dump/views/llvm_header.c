/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/escape.h"
#include "views/llvm.h"
#include "views/machines.h"
#include "views/soname.h"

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
		       llvm_format_name(target), llvm_architecture_name(target),
		       target.address_size * 8U);
	pgo_escape_text(doc->out, soname ? soname : "<Not found>");
	pgo_out_char(doc->out, '\n');
}
