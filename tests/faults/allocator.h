/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Replaces malloc for the whole process, libelf and the C library included. */
#ifndef PGOMETA_FAULTS_ALLOCATOR_H
#define PGOMETA_FAULTS_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

/* Lets `count` allocations succeed, and fails the next one. */
void allocator_fail_after(size_t count);
/* Counts one allocation, and sets errno if it is the one to fail. */
bool allocator_must_fail(void);
/* Whether that one was reached. No more fail after this call. */
bool allocator_disarm(void);
/* Allocations less frees. */
long allocator_live_blocks(void);

#endif
