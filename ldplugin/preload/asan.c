/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A program built with AddressSanitizer otherwise refuses to start behind a preloaded library. */
#include "interpose.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
PRELOAD_EXPORT const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
	return "verify_asan_link_order=0";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
