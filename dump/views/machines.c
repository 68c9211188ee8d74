/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/machines.h"

#include <elf.h>

/* EM_NONE stands for any other machine, and comes last. */
static const struct machine {
	struct pgo_target target;
	const char *format, *architecture;
} machines[] = {
	{ { EM_X86_64, 4, false }, "elf32-x86-64", "x86_64" },
	{ { EM_X86_64, 8, false }, "elf64-x86-64", "x86_64" },
	{ { EM_386, 4, false }, "elf32-i386", "i386" },
	{ { EM_AARCH64, 4, false }, "elf32-littleaarch64", "aarch64" },
	{ { EM_AARCH64, 4, true }, "elf32-bigaarch64", "aarch64_be" },
	{ { EM_AARCH64, 8, false }, "elf64-littleaarch64", "aarch64" },
	{ { EM_AARCH64, 8, true }, "elf64-bigaarch64", "aarch64_be" },
	{ { EM_ARM, 4, false }, "elf32-littlearm", "arm" },
	{ { EM_ARM, 4, true }, "elf32-bigarm", "arm" },
	{ { EM_RISCV, 4, false }, "elf32-littleriscv", "riscv32" },
	{ { EM_RISCV, 8, false }, "elf64-littleriscv", "riscv64" },
	{ { EM_PPC, 4, false }, "elf32-powerpcle", "powerpcle" },
	{ { EM_PPC, 4, true }, "elf32-powerpc", "powerpc" },
	{ { EM_PPC64, 8, false }, "elf64-powerpcle", "powerpc64le" },
	{ { EM_PPC64, 8, true }, "elf64-powerpc", "powerpc64" },
	{ { EM_S390, 4, true }, "elf32-s390", "unknown" },
	{ { EM_S390, 8, true }, "elf64-s390", "s390x" },
	{ { EM_LOONGARCH, 4, false }, "elf32-loongarch", "loongarch32" },
	{ { EM_LOONGARCH, 8, false }, "elf64-loongarch", "loongarch64" },
	{ { EM_MIPS, 4, false }, "elf32-tradlittlemips", "mipsel" },
	{ { EM_MIPS, 4, true }, "elf32-tradbigmips", "mips" },
	{ { EM_MIPS, 8, false }, "elf64-tradlittlemips", "mips64el" },
	{ { EM_MIPS, 8, true }, "elf64-tradbigmips", "mips64" },
	{ { EM_NONE, 4, false }, "elf32-little", "unknown" },
	{ { EM_NONE, 4, true }, "elf32-big", "unknown" },
	{ { EM_NONE, 8, false }, "elf64-little", "unknown" },
	{ { EM_NONE, 8, true }, "elf64-big", "unknown" },
};

static const struct machine *machine_of(struct pgo_target target)
{
	const struct machine *row = machines;

	while ((row->target.machine != target.machine && row->target.machine != EM_NONE) ||
	       row->target.address_size != target.address_size ||
	       row->target.big_endian != target.big_endian)
		row++;
	return row;
}

const char *machine_objdump_format(struct pgo_target target)
{
	return machine_of(target)->format;
}

const char *machine_llvm_format(struct pgo_target target)
{
	if (target.machine == EM_MIPS)
		return target.address_size == 8 ? "elf64-mips" : "elf32-mips";
	return machine_objdump_format(target);
}

const char *machine_llvm_architecture(struct pgo_target target)
{
	return machine_of(target)->architecture;
}
