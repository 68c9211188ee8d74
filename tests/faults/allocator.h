/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Replaces malloc for the whole process, libelf and the C library included. It also refuses to
 * start threads, so that allocations come in one order.
 */
#ifndef PGOMETA_FAULTS_ALLOCATOR_H
#define PGOMETA_FAULTS_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

/* Lets `count` allocations succeed, and fails the next one. */
void allocator_fail_after(size_t count);
/* Whether that one was reached. No more fail after this call. */
bool allocator_disarm(void);
/* Allocations less frees. */
long allocator_live_blocks(void);

#endif
