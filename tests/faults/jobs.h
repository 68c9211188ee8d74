/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Work to be repeated under one fault after another, named by its command line:
 *
 *   decode FILE
 *   merge OUTPUT [OPTION=VALUE | OBJECT | ARCHIVE MEMBER]...
 *   launch LINK-COMMAND... -o OUTPUT
 *   invocation ARGUMENT...
 *   flags COMPILER ARGUMENT...
 *   probe COMPILER ARGUMENT...
 *   gcc SOURCE BASE OPTIONS
 *   clang OBJECT ARGUMENT...
 */
#ifndef PGOMETA_FAULTS_JOBS_H
#define PGOMETA_FAULTS_JOBS_H

#include <pgometa/error.h>

/* A hash of the result. If that is 0 the job failed, and has printed why or set *err. */
uint64_t job_run(char **arguments, struct pgo_error *err);

#endif
