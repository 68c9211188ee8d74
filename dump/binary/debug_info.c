/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/map.h"
#include "base/mapping.h"
#include "binary/dwarf_sections.h"
#include "codec/probes.h"
#include "elf/symbols.h"
#include "support/memory.h"

/* DW_AT_GNU_discriminator, which elfutils 0.188 does not name. */
#define CALL_DISCRIMINATOR 0x2136

struct unit {
	Dwarf_Die root;
	bool loaded;
	source_rows rows;
};

struct debug_info {
	struct source_map map; /* first, so that load_unit finds the rest */
	int fd;
	char *real_path;  /* of that file, cut short to hold `home` */
	const char *home; /* its directory, or NULL */
	void *copy;
	struct pgo_object *obj; /* borrowed */
	Elf *elf;		/* for libdw */
	Dwarf *dwarf;
	struct dwarf_sections sections;
	PGO_VEC(struct unit) units;
	struct pgo_names paths;
	struct pgo_arena scopes;
	uint64_t bytes_read; /* of line tables and range lists */
};

/* Visits a unit's entries in order. */
struct walk {
	Dwarf_Die entry;
	size_t level; /* the root's is 0 */
};

struct open_scope {
	const struct source_scope *scope;
	size_t level;
};

/* A unit that is being loaded. */
struct loader {
	struct debug_info *info;
	struct line_table lines;
	PGO_VEC(const struct source_scope *) scopes;
	source_ranges ranges;		 /* owned by `scopes` */
	PGO_VEC(struct open_scope) open; /* around the current entry */
	struct pgo_map origins;		 /* from an inlined function's entry to a scope of it */
};

static bool fail_dwarf(struct pgo_error *err)
{
	return pgo_fail(err, PGO_E_MALFORMED, ".debug_info: %s", dwarf_errmsg(-1));
}

/*
 * Asking for the sibling of an entry with children would read them all again at every level.
 * Instead this steps over the null entries that end the lists.
 */
static enum pgo_step walk_next(struct walk *walk)
{
	Dwarf_Die next = { .cu = walk->entry.cu };
	int result = dwarf_child(&walk->entry, &next);

	if (result == 0)
		walk->level++;
	else if (result > 0 && walk->level)
		result = dwarf_siblingof(&walk->entry, &next);
	while (result > 0 && walk->level > 1 && next.addr) {
		if (!dwarf_offdie(dwarf_cu_getdwarf(next.cu), dwarf_dieoffset(&next) + 1, &next) ||
		    next.cu != walk->entry.cu)
			return PGO_STEP_ERROR;
		result = *(const uint8_t *)next.addr == 0;
		walk->level--;
	}
	if (result)
		return result < 0 ? PGO_STEP_ERROR : PGO_STEP_END;
	walk->entry = next;
	return PGO_STEP_ITEM;
}

/* `directory` and then `subdirectory` lead to `name`, each unless the next is absolute. */
static bool is_special_file(const char *directory, const char *subdirectory, const char *name)
{
	char *path = *name == '/' ? memory_printf("%s", name)
		     : *subdirectory == '/'
			     ? memory_printf("%s/%s", subdirectory, name)
			     : memory_printf("%s/%s/%s", directory, subdirectory, name);
	bool special = access(path, F_OK) == 0 && !pgo_is_regular_file(path);

	free(path);
	return special;
}

/* libdw opens whatever a skeleton unit names, and would wait on a pipe for ever. */
static bool names_special_file(const struct debug_info *info, Dwarf_Die *root)
{
	Dwarf_Attribute attribute;
	const char *name = dwarf_formstring(dwarf_attr(root, DW_AT_dwo_name, &attribute));
	const char *built_in = dwarf_formstring(dwarf_attr(root, DW_AT_comp_dir, &attribute));
	const char *home = info->home ? info->home : ".";

	if (!name)
		name = dwarf_formstring(dwarf_attr(root, DW_AT_GNU_dwo_name, &attribute));
	return name && (is_special_file(home, ".", name) ||
			(built_in && is_special_file(home, built_in, name)));
}

/* With -gsplit-dwarf the entries are in a .dwo file, if that can be found. */
static struct walk walk_begin(struct debug_info *info, struct unit *unit)
{
	Dwarf_Die split = { 0 };
	uint8_t type;

	if (dwarf_cu_info(unit->root.cu, NULL, &type, NULL, NULL, NULL, NULL, NULL) != 0 ||
	    type != DW_UT_skeleton)
		return (struct walk){ unit->root };
	if (!names_special_file(info, &unit->root))
		dwarf_cu_info(unit->root.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
	info->map.lacks_split_units |= !split.addr;
	return (struct walk){ split.addr ? split : unit->root };
}

static uint32_t number_of(Dwarf_Attribute *attribute)
{
	Dwarf_Word value;

	return attribute && dwarf_formudata(attribute, &value) == 0 ? (uint32_t)value : 0;
}

static const char *function_name(Dwarf_Die *entry)
{
	static const unsigned preferred[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name,
					      DW_AT_name };
	Dwarf_Attribute attribute;

	for (size_t i = 0; i < PGO_LENGTH(preferred); i++)
		if (dwarf_attr_integrate(entry, preferred[i], &attribute))
			return dwarf_formstring(&attribute);
	return NULL;
}

static bool is_live(const struct debug_info *info, uint64_t start, uint64_t end)
{
	return start >= info->sections.code_start && start < end && end <= info->sections.code_end;
}

/* Any number of entries can name one range list or line table, and each would read it again. */
static bool spend(struct debug_info *info, uint64_t bytes, struct pgo_error *err)
{
	info->bytes_read += bytes;
	if (info->bytes_read / MAX_DWARF_REREADING > info->sections.size)
		return pgo_fail(
			err, PGO_E_LIMIT,
			"line tables or range lists are shared beyond the limit of %d times the "
			"size of the debug information",
			MAX_DWARF_REREADING);
	return true;
}

static bool add_ranges(struct debug_info *info, Dwarf_Die *entry, struct source_range range,
		       source_ranges *ranges, struct pgo_error *err)
{
	Dwarf_Addr base;
	ptrdiff_t next = 0;

	while ((next = dwarf_ranges(entry, next, &base, &range.start, &range.end)) > 0) {
		if (!spend(info, SMALLEST_RANGE_BYTES, err))
			return false;
		if (is_live(info, range.start, range.end))
			vec_push(ranges, range);
	}
	if (next != 0)
		return fail_dwarf(err);
	return true;
}

/* Names the function of the newest scope. Most scopes repeat a few inlined functions. */
static void identify(struct loader *loader, Dwarf_Die *entry, struct source_scope *scope)
{
	Dwarf_Attribute attribute;
	Dwarf_Die origin = *entry;

	if (scope->caller)
		dwarf_formref_die(dwarf_attr(entry, DW_AT_abstract_origin, &attribute), &origin);

	const uint64_t *first = must_have(pgo_map_insert(&loader->origins, (uintptr_t)origin.addr,
							 0, loader->scopes.count - 1));
	const struct source_scope *known = loader->scopes.items[*first];

	scope->function = known != scope ? known->function : function_name(&origin);
	scope->decl_line =
		known != scope
			? known->decl_line
			: number_of(dwarf_attr_integrate(&origin, DW_AT_decl_line, &attribute));
}

static struct source_position call_position(const struct loader *loader, Dwarf_Die *entry)
{
	Dwarf_Attribute attribute;

	return (struct source_position){
		line_table_file(&loader->lines,
				number_of(dwarf_attr(entry, DW_AT_call_file, &attribute))),
		number_of(dwarf_attr(entry, DW_AT_call_line, &attribute)),
		number_of(dwarf_attr(entry, DW_AT_call_column, &attribute)),
		number_of(dwarf_attr(entry, CALL_DISCRIMINATOR, &attribute)),
	};
}

static bool add_scope(struct loader *loader, struct walk *walk, bool inlined, struct pgo_error *err)
{
	const struct source_scope *caller =
		inlined && loader->open.count ? loader->open.items[loader->open.count - 1].scope
					      : NULL;
	uint32_t depth = caller ? caller->depth + 1 : 0;
	size_t range_count = loader->ranges.count;

	if (depth > MAX_INLINE_DEPTH)
		return pgo_fail(err, PGO_E_LIMIT, "calls are inlined deeper than the limit of %d",
				MAX_INLINE_DEPTH);
	if (!add_ranges(loader->info, &walk->entry,
			(struct source_range){ .owner = (uint32_t)loader->scopes.count,
					       .depth = depth },
			&loader->ranges, err))
		return false;
	/* A declaration, an abstract instance or discarded code. */
	if (!caller && loader->ranges.count == range_count)
		return true;

	struct source_scope *scope =
		must_have(pgo_arena_alloc(&loader->info->scopes, 1, sizeof(*scope)));

	*scope = (struct source_scope){ .depth = depth, .caller = caller };
	if (caller)
		scope->call = call_position(loader, &walk->entry);
	vec_push(&loader->scopes, scope);
	vec_push(&loader->open, (struct open_scope){ scope, walk->level });
	identify(loader, &walk->entry, scope);
	return true;
}

static bool read_scopes(struct loader *loader, struct unit *unit, struct pgo_error *err)
{
	struct walk walk = walk_begin(loader->info, unit);
	enum pgo_step step;

	while ((step = walk_next(&walk)) == PGO_STEP_ITEM) {
		int tag = dwarf_tag(&walk.entry);

		while (loader->open.count &&
		       loader->open.items[loader->open.count - 1].level >= walk.level)
			loader->open.count--;
		if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
		    !add_scope(loader, &walk, tag == DW_TAG_inlined_subroutine, err))
			return false;
	}
	source_flatten(&loader->ranges);
	if (step != PGO_STEP_END)
		return fail_dwarf(err);
	return true;
}

static bool read_lines(struct loader *loader, struct unit *unit, struct pgo_error *err)
{
	struct debug_info *info = loader->info;
	Dwarf_Attribute attribute;
	Dwarf_Word offset;

	if (!dwarf_attr(&unit->root, DW_AT_stmt_list, &attribute))
		return true;
	if (dwarf_formudata(&attribute, &offset) != 0)
		return fail_dwarf(err);
	return line_table_read(
		       &info->sections.for_lines, offset,
		       dwarf_formstring(dwarf_attr(&unit->root, DW_AT_comp_dir, &attribute)),
		       &info->paths, &loader->lines, err) &&
	       spend(info, loader->lines.size, err);
}

/* Appends `row`, cut wherever the scope changes. *next is the first range that may still matter. */
static void add_row(const struct loader *loader, struct source_row row, size_t *next,
		    source_rows *rows)
{
	const source_ranges *ranges = &loader->ranges;

	for (uint64_t end = row.end; row.start < end; row.start = row.end) {
		while (*next < ranges->count && ranges->items[*next].end <= row.start)
			++*next;

		const struct source_range *range =
			*next < ranges->count ? &ranges->items[*next] : NULL;
		bool inside = range && range->start <= row.start;

		row.scope = inside ? loader->scopes.items[range->owner] : NULL;
		row.end = range ? PGO_MIN(end, inside ? range->end : range->start) : end;
		vec_push(rows, row);
	}
}

static int compare_sequences(const void *left, const void *right)
{
	const struct source_range *a = left, *b = right;

	return a->start != b->start ? PGO_COMPARE(a->start, b->start)
				    : PGO_COMPARE(a->owner, b->owner);
}

/* Functions that the linker folded have sequences for the same code. The first counts. */
static void join_rows(struct loader *loader, source_rows *rows)
{
	struct line_table *lines = &loader->lines;
	uint64_t reached = 0;
	size_t next = 0;

	pgo_vec_sort(&lines->sequences, compare_sequences);
	vec_reserve(rows, lines->rows.count);
	for (size_t i = 0; i < lines->sequences.count; i++) {
		struct source_range sequence = lines->sequences.items[i];

		if (sequence.start < reached ||
		    !is_live(loader->info, sequence.start, sequence.end))
			continue;
		for (size_t row = sequence.owner; reached < sequence.end; row++) {
			add_row(loader, lines->rows.items[row], &next, rows);
			reached = lines->rows.items[row].end;
		}
	}
}

static const source_rows *load_unit(struct source_map *map, uint32_t owner)
{
	struct debug_info *info = (struct debug_info *)map;
	struct unit *unit = &info->units.items[owner];

	if (unit->loaded || map->error.fault == PGO_E_LIMIT)
		return &unit->rows;

	struct loader loader = { info };
	struct pgo_error err;

	unit->loaded = true;
	if (read_lines(&loader, unit, &err) && read_scopes(&loader, unit, &err)) {
		join_rows(&loader, &unit->rows);
	} else if (map->error.fault == PGO_OK) {
		pgo_error_prefix(&err, "compilation unit at 0x%" PRIx64,
				 dwarf_dieoffset(&unit->root) - dwarf_cuoffset(&unit->root));
		map->error = err;
	}
	line_table_deinit(&loader.lines);
	pgo_vec_deinit(&loader.scopes);
	pgo_vec_deinit(&loader.ranges);
	pgo_vec_deinit(&loader.open);
	pgo_map_deinit(&loader.origins);
	return &unit->rows;
}

/* clang writes no .debug_aranges, so the units themselves must say what code they hold. */
static bool index_units(struct debug_info *info, struct pgo_error *err)
{
	struct unit unit = { 0 };
	Dwarf_CU *cu = NULL;
	int result;

	while ((result = dwarf_get_units(info->dwarf, cu, &cu, NULL, NULL, &unit.root, NULL)) ==
	       0) {
		if (!unit.root.addr)
			return pgo_fail(err, PGO_E_VERSION,
					".debug_info: unknown version or unit type");
		if (!add_ranges(info, &unit.root,
				(struct source_range){ .owner = (uint32_t)info->units.count },
				&info->map.units, err))
			return false;
		vec_push(&info->units, unit);
	}
	source_flatten(&info->map.units);
	if (result <= 0)
		return fail_dwarf(err);
	return true;
}

/* With probes, the flow-sensitive passes leave DWARF alone, though they define their marker. */
static void find_encoding(struct pgo_object *obj, struct source_map *map)
{
	struct pgo_error ignored;

	if (pgo_section_named(obj, PGO_PROBE_SECTION) ||
	    pgo_section_named(obj, PGO_PROBE_DESCRIPTOR_SECTION))
		map->encoding = PGO_ENCODING_PROBE;
	else if (pgo_symbols_load(obj, &ignored))
		for (size_t i = 0; i < obj->symbols.count; i++)
			if (strcmp(obj->symbols.items[i].name, PGO_FS_MARKER_SYMBOL) == 0)
				map->encoding = PGO_ENCODING_FS;
}

static bool start(struct debug_info *info, struct pgo_error *err)
{
	if (!info->elf)
		return pgo_fail_libelf(err, "cannot read the debug information");
	if (!dwarf_sections_prepare(info->obj, info->elf, &info->sections, &info->map, err))
		return false;
	find_encoding(info->obj, &info->map);
	info->dwarf = dwarf_begin_elf(info->elf, DWARF_C_READ, NULL);
	if (!info->dwarf)
		return fail_dwarf(err);
	return index_units(info, err);
}

/* Through a descriptor, as libdw looks for .dwo files beside the file that it refers to. */
static bool start_path(struct debug_info *info, const char *path, struct pgo_error *err)
{
	info->fd = open(path, O_RDONLY | O_CLOEXEC);
	if (info->fd < 0)
		return pgo_fail_errno(err, "cannot open");
	info->real_path = realpath(path, NULL);
	info->home = dirname(info->real_path);
	info->elf = elf_begin(info->fd, ELF_C_READ_MMAP, NULL);
	return start(info, err);
}

/* libelf writes to the section headers of a file in memory. */
static bool start_copy(struct debug_info *info, struct pgo_error *err)
{
	struct pgo_bytes image = info->obj->image;

	info->copy = memcpy(memory_array(image.size, 1), image.data, image.size);
	info->elf = elf_memory(info->copy, image.size);
	return start(info, err);
}

static bool check_present(const struct pgo_object *obj, struct pgo_error *err)
{
	if (pgo_section_named(obj, ".zdebug_info"))
		return pgo_fail(
			err, PGO_E_FORMAT,
			"its debug information is in the obsolete .zdebug sections; convert "
			"them with 'objcopy --compress-debug-sections=zlib'");
	if (!dwarf_sections_present(obj))
		return pgo_fail(
			err, PGO_E_FORMAT,
			"has no debug information: build with -g, or supply its debug file");
	return true;
}

struct debug_info *debug_info_open(struct pgo_object *obj, const char *path, struct pgo_error *err)
{
	if (!check_present(obj, err))
		return NULL;

	struct debug_info *info = memory_array(1, sizeof(*info));
	struct pgo_error damage;

	*info = (struct debug_info){ .map.load_unit = load_unit, .fd = -1, .obj = obj };
	if (!(path ? start_path(info, path, &damage) : start_copy(info, &damage))) {
		info->map.error = damage;
		info->map.units.count = info->units.count = 0;
	}
	return info;
}

void debug_info_destroy(struct debug_info *info)
{
	if (!info)
		return;
	for (size_t i = 0; i < info->units.count; i++)
		pgo_vec_deinit(&info->units.items[i].rows);
	pgo_vec_deinit(&info->units);
	pgo_vec_deinit(&info->map.units);
	pgo_vec_deinit(&info->map.sections);
	free(info->map.section_addresses);
	pgo_names_deinit(&info->paths);
	pgo_arena_deinit(&info->scopes);
	dwarf_end(info->dwarf);
	elf_end(info->elf);
	pgo_arena_deinit(&info->sections.relocated);
	free(info->copy);
	free(info->real_path);
	if (info->fd >= 0)
		close(info->fd);
	free(info);
}

struct source_map *debug_info_map(struct debug_info *info)
{
	return info ? &info->map : NULL;
}

bool debug_info_each_function(struct debug_info *info, void (*visit)(void *user, const char *name),
			      void *user, struct pgo_error *err)
{
	for (size_t i = 0; i < info->units.count; i++) {
		struct walk walk = walk_begin(info, &info->units.items[i]);
		enum pgo_step step;
		const char *name;

		while ((step = walk_next(&walk)) == PGO_STEP_ITEM)
			if (dwarf_tag(&walk.entry) == DW_TAG_subprogram &&
			    (name = function_name(&walk.entry)))
				visit(user, name);
		if (step == PGO_STEP_ERROR)
			return fail_dwarf(err);
	}
	return true;
}
