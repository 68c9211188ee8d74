/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A linker plugin that only reports the inputs to the launcher. If the link has an LTO plugin,
 * this one takes its place and loads it. Every call passes through unchanged, and shows on its way
 * what no other plugin is told: which files are claimed, and which objects are generated.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

#include "interpose.h"
#include "objects.h"
#include "plugin_api.h"
#include "protocol.h"

/* Hooks are given no context. */
static int events = -1;

static struct {
	ld_plugin_register_claim_file register_claim;
	plugin_register_claim_v2 *register_claim_v2;
	ld_plugin_add_input_file add_input_file;
	ld_plugin_get_symbols get_symbols[3]; /* by version */
} linker;

static struct {
	ld_plugin_claim_file_handler claim;
	plugin_claim_v2_handler *claim_v2;
} lto;

static void report(enum preload_event_kind kind, const struct ld_plugin_input_file *file)
{
	size_t size = strlen(file->name) + 1;
	struct preload_event event = { kind, (uint32_t)size, (uint64_t)file->offset,
				       (uintptr_t)file->handle };
	struct iovec parts[] = { { &event, sizeof(event) }, { (void *)file->name, size } };

	while (writev(events, parts, 2) < 0 && errno == EINTR)
		continue;
}

static enum ld_plugin_status claim(const struct ld_plugin_input_file *file, int *claimed)
{
	*claimed = 0;

	enum ld_plugin_status status = lto.claim ? lto.claim(file, claimed) : LDPS_OK;

	report(*claimed ? PRELOAD_CLAIMED : PRELOAD_OFFERED, file);
	return status;
}

static enum ld_plugin_status claim_v2(const struct ld_plugin_input_file *file, int *claimed,
				      int known_used)
{
	*claimed = 0;

	enum ld_plugin_status status =
		lto.claim_v2 ? lto.claim_v2(file, claimed, known_used) : LDPS_OK;

	if (*claimed || known_used)
		report(*claimed ? PRELOAD_CLAIMED : PRELOAD_LINKED, file);
	return status;
}

/* gold shows here the archive members that LTO's code needs. */
static enum ld_plugin_status new_input(const struct ld_plugin_input_file *file)
{
	report(PRELOAD_LINKED, file);
	return LDPS_OK;
}

static enum ld_plugin_status register_claim(ld_plugin_claim_file_handler handler)
{
	lto.claim = handler;
	return LDPS_OK;
}

static enum ld_plugin_status register_claim_v2(plugin_claim_v2_handler *handler)
{
	lto.claim_v2 = handler;
	return LDPS_OK;
}

/* The LTO plugin deletes its temporary objects. One on another file system is not temporary. */
static enum ld_plugin_status add_input_file(const char *path)
{
	char kept[PATH_MAX];

	if (preload_next_object("", kept) && link(path, kept) != 0)
		preload_link_object(path, kept);
	report(PRELOAD_GENERATED, &(struct ld_plugin_input_file){ .name = path });
	return linker.add_input_file(path);
}

/* For a claimed file that it left out, a linker gives an error, or calls every symbol preempted. */
static enum ld_plugin_status get_symbols(size_t version, const void *handle, int count,
					 struct ld_plugin_symbol *symbols)
{
	enum ld_plugin_status status = linker.get_symbols[version - 1](handle, count, symbols);
	bool used = count == 0;

	for (int i = 0; status == LDPS_OK && i < count; i++)
		used |= symbols[i].resolution != LDPR_PREEMPTED_REG;
	if (status == LDPS_OK && used)
		report(PRELOAD_RESOLVED,
		       &(struct ld_plugin_input_file){ .name = "", .handle = (void *)handle });
	return status;
}

#define DEFINE_GET_SYMBOLS(version)                                                           \
	static enum ld_plugin_status get_symbols_v##version(const void *handle, int count,    \
							    struct ld_plugin_symbol *symbols) \
	{                                                                                     \
		return get_symbols(version, handle, count, symbols);                          \
	}

DEFINE_GET_SYMBOLS(1)
DEFINE_GET_SYMBOLS(2)
DEFINE_GET_SYMBOLS(3)

/* Keeps the linker's function, and puts ours in its place. */
static void swap(struct ld_plugin_tv *entry, void *theirs, void (*ours)(void))
{
	memcpy(theirs, &entry->tv_u, sizeof(ours));
	memcpy(&entry->tv_u, (const void *)&ours, sizeof(ours));
}

#define SWAP(entry, theirs, ours) swap(entry, (void *)&(theirs), (void (*)(void))(ours))

static void intercept(struct ld_plugin_tv *entry)
{
	switch ((int)entry->tv_tag) {
	case LDPT_REGISTER_CLAIM_FILE_HOOK:
		SWAP(entry, linker.register_claim, register_claim);
		break;
	case PLUGIN_REGISTER_CLAIM_FILE_HOOK_V2:
		SWAP(entry, linker.register_claim_v2, register_claim_v2);
		break;
	case LDPT_ADD_INPUT_FILE:
		SWAP(entry, linker.add_input_file, add_input_file);
		break;
	case LDPT_GET_SYMBOLS:
		SWAP(entry, linker.get_symbols[0], get_symbols_v1);
		break;
	case LDPT_GET_SYMBOLS_V2:
		SWAP(entry, linker.get_symbols[1], get_symbols_v2);
		break;
	case LDPT_GET_SYMBOLS_V3:
		SWAP(entry, linker.get_symbols[2], get_symbols_v3);
		break;
	case LDPT_REGISTER_NEW_INPUT_HOOK:
		entry->tv_u.tv_register_new_input(new_input);
		break;
	default:
		break;
	}
}

static enum ld_plugin_status load_lto_plugin(const char *path, struct ld_plugin_tv *vector)
{
	void *library = dlopen(path, RTLD_NOW);
	void *symbol = library ? dlsym(library, "onload") : NULL;
	ld_plugin_onload start;

	memcpy((void *)&start, (const void *)&symbol, sizeof(start));
	return start ? start(vector) : LDPS_ERR;
}

PRELOAD_EXPORT enum ld_plugin_status onload(struct ld_plugin_tv *vector);

/* ld.bfd gives the same vector to the next plugin, so only a copy is changed. */
enum ld_plugin_status onload(struct ld_plugin_tv *vector)
{
	/* The LTO plugin may keep pointers into it. */
	static struct ld_plugin_tv *copy;
	const char *descriptor = getenv(PRELOAD_ENV_EVENTS);
	const char *lto_plugin = getenv(PRELOAD_ENV_LTO_PLUGIN);
	size_t count = 1;

	while (vector[count - 1].tv_tag != LDPT_NULL)
		count++;
	if (!descriptor || !(copy = calloc(count, sizeof(*copy))))
		return LDPS_ERR;
	events = (int)strtol(descriptor, NULL, 10);
	for (size_t i = 0; i < count; i++) {
		copy[i] = vector[i];
		intercept(&copy[i]);
	}
	if (!linker.register_claim)
		return LDPS_ERR;

	enum ld_plugin_status status = lto_plugin ? load_lto_plugin(lto_plugin, copy) : LDPS_OK;

	linker.register_claim(claim);
	if (linker.register_claim_v2 && (lto.claim_v2 || !lto.claim))
		linker.register_claim_v2(claim_v2);
	return status;
}
