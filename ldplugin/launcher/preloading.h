/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names one of our libraries in LD_PRELOAD. */
#ifndef PGOMETA_LAUNCHER_PRELOADING_H
#define PGOMETA_LAUNCHER_PRELOADING_H

#include "launcher/environment.h"

/* If not, preloading_set names it by a descriptor. */
bool preloading_can_name(const char *library);

/*
 * Gives the child the user's LD_PRELOAD, followed by `library` unless that is NULL, and without
 * what a launcher further out has added. Returns a descriptor to close after the child, or -1.
 */
int preloading_set(struct environment *environment, const char *library);

#endif
