/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The jobs of jobs.h that take a command apart. */
#ifndef PGOMETA_FAULTS_COMMAND_JOBS_H
#define PGOMETA_FAULTS_COMMAND_JOBS_H

#include <pgometa/error.h>

/* The arguments of pgometa-link. Starts no program. */
uint64_t job_read_invocation(char **arguments, struct pgo_error *err);
/* A compiler's command. Gives the command with our flags, and starts no program. */
uint64_t job_add_flags(char **arguments, struct pgo_error *err);
/* A compiler's command. Gives what probing it would have cached. */
uint64_t job_probe(char **arguments, struct pgo_error *err);

#endif
