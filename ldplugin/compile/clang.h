/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs clang on sources, and gives each object that it makes a unit record. */
#ifndef PGOMETA_COMPILE_CLANG_H
#define PGOMETA_COMPILE_CLANG_H

#include "compile/job.h"

/* Returns a status as waitpid gives it. */
int clang_run_job(const struct job *job);

#endif
