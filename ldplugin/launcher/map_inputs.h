/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The symbols of the output normally show which input gave a function, and which members mold
 * used. A link that strips them is the one case in which lld and mold are asked for a map.
 */
#ifndef PGOMETA_LAUNCHER_MAP_INPUTS_H
#define PGOMETA_LAUNCHER_MAP_INPUTS_H

#include "launcher/input_trace.h"

/* Whether the link needs a map, and can be given one without harm to what the user asked for. */
bool map_inputs_wanted(const struct linker_command *command);
/* Finishes the trace, and tells the merge where the code went. False if memory ran out. */
bool map_inputs_add(struct input_trace *trace, struct pgo_bytes map, const char *output);

#endif
