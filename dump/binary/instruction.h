/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One machine instruction. binary/disassembler.h makes the decoder that gives them. */
#ifndef PGOMETA_BINARY_INSTRUCTION_H
#define PGOMETA_BINARY_INSTRUCTION_H

#include "elf/relocations.h"

enum instruction_kind {
	INSTRUCTION_OTHER,
	INSTRUCTION_CALL,
	INSTRUCTION_JUMP /* within a function or, as a tail call, out of it; conditional or not */
};

/* A symbol of another file, as a PLT entry, a GOT slot or a relocation stands for it. */
struct import {
	const char *name;   /* NULL if there is none */
	const char *suffix; /* as objdump shows it: "@plt", a symbol version, or "" */
};

/* An address that an instruction names. */
struct reference {
	bool present;
	/* Where it leads, after relocation. `section` is 0 in a linked file. */
	uint32_t section;
	uint64_t address;
	struct import import;

	size_t text_offset; /* where it belongs in the instruction's text */
	uint64_t shown;	    /* the number that objdump writes there */
};

/* Valid until the next one is decoded; an import's name lasts as long as the decoder. */
struct instruction {
	uint64_t address;
	struct pgo_bytes bytes; /* never empty */
	const char *text;	/* objdump's, with a gap for the reference */
	enum instruction_kind kind;
	/* Control goes to the reference, and not to an address that is stored there. */
	bool direct;
	struct reference reference;

	/* How objdump lays out the bytes. */
	unsigned bytes_per_line, bytes_per_chunk;
	bool little_endian_chunks;
};

struct decoder {
	bool (*decode)(struct decoder *decoder, uint32_t section, uint64_t address,
		       struct instruction *ret);
	/* In a linked file, what the PLT entry or GOT slot that starts there stands for. */
	struct import (*import_at)(struct decoder *decoder, uint64_t address);
	/* The first damage that decoding met, or PGO_OK. Look at it after the last instruction. */
	struct pgo_error error;
};

/*
 * False if the file has no code there. `section` matters only in a relocatable object. To walk:
 *
 *	for (a = start; a < end && decode_instruction(decoder, section, a, &i); a += i.bytes.size)
 */
static inline bool decode_instruction(struct decoder *decoder, uint32_t section, uint64_t address,
				      struct instruction *ret)
{
	return decoder->decode(decoder, section, address, ret);
}

/* For a decoder: sets `kind` and `direct` from the text, on the machines that clang maps. */
void instruction_classify(struct instruction *instruction, uint16_t machine);
/* For a decoder: aims the reference as the relocations of its section do. Gives the one that
 * applied, or NULL. */
const struct pgo_relocation *instruction_relocate(struct instruction *instruction,
						  const struct pgo_object *obj,
						  const pgo_relocations *relocations);

#endif
