/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Decodes a file's instructions with libopcodes, for every machine that the installed libbfd has.
 */
#ifndef PGOMETA_BINARY_DISASSEMBLER_H
#define PGOMETA_BINARY_DISASSEMBLER_H

#include "binary/instruction.h"

/*
 * `options` is objdump's -M, or NULL. `obj` must outlive the decoder, and only one thread
 * may use decoders. The fault is PGO_E_FORMAT if there is no disassembler for the machine.
 */
struct decoder *disassembler_open(struct pgo_object *obj, const char *options,
				  struct pgo_error *err);
/* Accepts NULL. */
void disassembler_destroy(struct decoder *decoder);

/* What libopcodes had to say of an option, once; else NULL. */
const char *disassembler_take_complaint(void);

#endif
