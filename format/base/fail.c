/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/fail.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Context may take this much of the message, so that a long name cannot push out the cause. */
enum {
	MAX_CONTEXT = 320
};

PGO_PRINTF(3, 0)
static void set(struct pgo_error *err, enum pgo_fault fault, const char *format, va_list args)
{
	err->fault = fault;
	err->field = NULL;
	err->offset = 0;
	vsnprintf(err->message, sizeof(err->message), format, args);
}

void pgo_error_set(struct pgo_error *err, enum pgo_fault fault, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	set(err, fault, format, args);
	va_end(args);
}

void pgo_error_set_field(struct pgo_error *err, enum pgo_fault fault, uint64_t offset,
			 const char *field, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	set(err, fault, format, args);
	va_end(args);
	err->field = field;
	err->offset = offset;
	pgo_error_prefix(err, "offset 0x%" PRIx64 ": %s", offset, field);
}

void pgo_error_set_errno(struct pgo_error *err, const char *action)
{
	pgo_error_set(err, errno == ENOMEM ? PGO_E_NOMEM : PGO_E_SYSTEM, "%s: %s", action,
		      strerror(errno));
}

void pgo_error_prefix(struct pgo_error *err, const char *format, ...)
{
	char context[MAX_CONTEXT];
	va_list args;

	va_start(args, format);
	vsnprintf(context, sizeof(context), format, args);
	va_end(args);

	size_t length = strlen(context);
	size_t kept = strnlen(err->message, sizeof(err->message) - length - sizeof(": "));

	memmove(err->message + length + 2, err->message, kept);
	memcpy(err->message, context, length);
	err->message[length] = ':';
	err->message[length + 1] = ' ';
	err->message[length + 2 + kept] = '\0';
}
