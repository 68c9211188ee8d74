/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The plugin interface of the GNU linkers, with what older headers lack. */
#ifndef PGOMETA_PRELOAD_PLUGIN_API_H
#define PGOMETA_PRELOAD_PLUGIN_API_H

#include <stdint.h>
#include <sys/types.h>

#include <plugin-api.h>

/* From binutils 2.41 on. */
enum {
	PLUGIN_REGISTER_CLAIM_FILE_HOOK_V2 = 35
};

typedef enum ld_plugin_status plugin_claim_v2_handler(const struct ld_plugin_input_file *file,
						      int *claimed, int known_used);
typedef enum ld_plugin_status plugin_register_claim_v2(plugin_claim_v2_handler *handler);

#endif
