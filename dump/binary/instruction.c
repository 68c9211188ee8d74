/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/instruction.h"

#include <fnmatch.h>

/* A glob for the text, in which each run of blanks is one space. The first that fits decides. */
struct spelling {
	const char *pattern;
	enum instruction_kind kind;
};

#define CALL(pattern) { pattern, INSTRUCTION_CALL }
#define JUMP(pattern) { pattern, INSTRUCTION_JUMP }
#define OTHER(pattern) { pattern, INSTRUCTION_OTHER }

/* libopcodes reports the kind of an instruction for few machines, and not for these. */
static const struct spelling x86[] = { CALL("call*"), JUMP("j*"), JUMP("loop*"), { 0 } };
static const struct spelling aarch64[] = { CALL("bl *"),     CALL("blr*"),	JUMP("b *"),
					   JUMP("b.*"),	     JUMP("br *"),	JUMP("bra*"),
					   JUMP("[ct]bz *"), JUMP("[ct]bnz *"), { 0 } };
/* "bls" is b with the condition ls, and "blne" is bl with ne. */
static const struct spelling arm[] = { CALL("bl *"),	       CALL("blx*"),
				       CALL("bl[a-z][a-z] *"), OTHER("b[fik]*"),
				       OTHER("bx* lr"),	       JUMP("b*"),
				       JUMP("cb[nz]*"),	       { 0 } };
static const struct spelling riscv[] = {
	JUMP("jal* zero,*"), JUMP("jal* x0,*"), CALL("jal*"),	       CALL("c.jal*"),
	JUMP("j*"),	     JUMP("c.[bj]*"),	JUMP("b[egln][eqt]*"), { 0 }
};
static const struct spelling powerpc[] = {
	CALL("bl *"),	     CALL("bla *"),   CALL("b*[ct]rl"), CALL("blrl"), OTHER("b*lr"),
	OTHER("b*lr[-+ ]*"), OTHER("b[pr]*"), OTHER("bcd*"),	JUMP("b*"),   { 0 }
};
static const struct spelling s390[] = { CALL("bras*"), CALL("bas*"), OTHER("b*r %r14"),
					JUMP("j*"),    JUMP("b*"),   JUMP("c*[ir]j*"),
					{ 0 } };
static const struct spelling loongarch[] = {
	CALL("bl *"), CALL("jirl $ra,*"), OTHER("jirl $zero, $ra,*"),
	JUMP("j*"),   JUMP("b *"),	  JUMP("b[cegln][enqt]*"),
	{ 0 }
};
static const struct spelling mips[] = { CALL("jal*"), CALL("bal*"), OTHER("jr ra"),
					JUMP("j*"),   JUMP("b *"),  JUMP("b[egln][eqt]*"),
					{ 0 } };

static bool is_x86(uint16_t machine)
{
	return machine == EM_X86_64 || machine == EM_386;
}

static const struct spelling *spellings_of(uint16_t machine)
{
	switch (machine) {
	case EM_X86_64:
	case EM_386:
		return x86;
	case EM_AARCH64:
		return aarch64;
	case EM_ARM:
		return arm;
	case EM_RISCV:
		return riscv;
	case EM_PPC:
	case EM_PPC64:
		return powerpc;
	case EM_S390:
		return s390;
	case EM_LOONGARCH:
		return loongarch;
	case EM_MIPS:
		return mips;
	default:
		return NULL;
	}
}

static const char *skip_x86_prefixes(const char *text)
{
	static const char *const prefixes[] = { "addr32 ", "bnd ",     "cs ",	"data16 ",
						"ds ",	   "notrack ", "rex.W " };

	for (size_t i = 0; i < PGO_LENGTH(prefixes);) {
		if (*text == *prefixes[i] && pgo_starts_with(text, prefixes[i])) {
			text += strlen(prefixes[i]);
			i = 0;
		} else {
			i++;
		}
	}
	return text;
}

static bool is_spelled(const char *text, const char *pattern)
{
	char squeezed[32];
	size_t length = 0;

	if (*pattern != *text && *pattern != '[')
		return false;
	for (; *text && length + 1 < sizeof(squeezed); text++) {
		if (*text != ' ' && *text != '\t')
			squeezed[length++] = *text;
		else if (length && squeezed[length - 1] != ' ')
			squeezed[length++] = ' ';
	}
	squeezed[length] = '\0';
	return fnmatch(pattern, squeezed, 0) == 0;
}

void instruction_classify(struct instruction *instruction, uint16_t machine)
{
	const struct spelling *spelling = spellings_of(machine);
	const char *text = instruction->text;

	if (is_x86(machine))
		text = skip_x86_prefixes(text);
	if (spelling) {
		while (spelling->pattern && !is_spelled(text, spelling->pattern))
			spelling++;
		instruction->kind = spelling->kind;
	}
	/* On x86, a comment gives the address of an operand in memory. */
	instruction->direct = instruction->kind != INSTRUCTION_OTHER &&
			      instruction->reference.present &&
			      !(is_x86(machine) && strchr(text, '#'));
}

static const struct pgo_relocation *relocation_for(const struct instruction *instruction,
						   uint16_t machine,
						   const pgo_relocations *relocations)
{
	enum {
		AUIPC_SIZE = 4
	};
	const struct pgo_relocation *found = NULL;

	for (size_t i = 0; !found && i < instruction->bytes.size; i++)
		found = pgo_relocation_at(relocations, instruction->address + i);
	/* A far call is two instructions: the first has the relocation, the second the target. */
	if (!found && machine == EM_RISCV && instruction->direct) {
		found = pgo_relocation_at(relocations, instruction->address - AUIPC_SIZE);
		if (found && found->type != R_RISCV_CALL && found->type != R_RISCV_CALL_PLT)
			return NULL;
	}
	return found && found->symbol ? found : NULL;
}

const struct pgo_relocation *instruction_relocate(struct instruction *instruction,
						  const struct pgo_object *obj,
						  const pgo_relocations *relocations)
{
	struct reference *reference = &instruction->reference;
	uint16_t machine = obj->target.machine;
	const struct pgo_relocation *relocation = relocation_for(instruction, machine, relocations);

	if (!relocation)
		return NULL;

	const struct pgo_symbol *symbol = &obj->symbols.items[relocation->symbol];
	/* How far past the relocated field the instruction aims while the field is as stored. */
	uint64_t bias = 0;

	if (is_x86(machine) || !relocation->has_addend)
		bias = reference->address - relocation->offset;
	else if (machine == EM_S390)
		bias = instruction->address - relocation->offset;
	reference->section = symbol->section;
	reference->address = pgo_relocation_value(obj, relocation, 0) + bias;
	if (obj->target.address_size == sizeof(uint32_t))
		reference->address &= UINT32_MAX;
	if (!symbol->section)
		reference->import = (struct import){ symbol->name, "" };
	return relocation;
}
