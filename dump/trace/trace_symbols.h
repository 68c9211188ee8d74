/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Looks up the symbols that a trace names. */
#ifndef PGOMETA_TRACE_TRACE_SYMBOLS_H
#define PGOMETA_TRACE_TRACE_SYMBOLS_H

#include "elf/object.h"
#include "trace/trace.h"

/*
 * The address of each of trace->symbols, or TRACE_ELSEWHERE, in an array to be freed. As in BOLT,
 * the Nth local symbol of a name, by address, is "NAME/N", and the Nth in a file is "NAME/FILE/N".
 * The object's symbols must be loaded.
 */
uint64_t *trace_symbol_addresses(const struct trace *trace, const struct pgo_object *obj);

#endif
