/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/build_evidence.h"

#include "base/map.h"
#include "elf/bolt.h"
#include "elf/go_build_info.h"
#include "output/cell.h"
#include "rules/findings.h"
#include "support/intern.h"

#define PRODUCER "DW_AT_producer"
#define INTENT_ONLY "; this shows intent, not that a profile was applied"
/* An option is absent throughout only if no more than this share of the code might have had it. */
#define MAX_UNRECORDED_SHARE 0.05

struct builder {
	struct build_evidence *evidence;
	struct pgo_names *strings;
	struct pgo_map stated; /* the facts so far */
	/* Producers repeat, so each is parsed once. */
	struct pgo_map parsed;
	PGO_VEC(struct recorded_options) options;
	uint64_t shared_bytes;
	size_t split_units;
	bool lines_cover_code; /* each source file has a recorded command line */
	/* The command line of GCC's LTO, which replaces those of the sources. */
	const char *lto_line;
	uint64_t assembly_bytes; /* which no profile could apply to */
};

/* The files that have something in common, such as their compiler. */
struct file_group {
	const char *key, *source;
	size_t count;
	uint64_t bytes;
	bool lacks_size;
};

typedef PGO_VEC(struct file_group) file_groups;

PGO_PRINTF(3, 4)
static void add_fact(struct builder *b, const char *source, const char *format, ...)
{
	va_list args;

	va_start(args, format);

	char *text = memory_vprintf(format, args);
	const char *fact = intern_copy(b->strings, text, strlen(text));
	size_t count = b->evidence->facts.count;

	va_end(args);
	free(text);
	if (*(uint64_t *)must_have(pgo_map_insert(&b->stated, (uintptr_t)fact, 0, count)) == count)
		vec_push(&b->evidence->facts, (struct build_fact){ fact, source });
}

static struct recorded_options options_of(struct builder *b, const char *text)
{
	uint64_t number = *(uint64_t *)must_have(
		pgo_map_insert(&b->parsed, (uintptr_t)text, 0, b->options.count));

	if (number == b->options.count)
		vec_push(&b->options, recorded_options_parse(text, b->strings));
	return b->options.items[number];
}

/* A unit without code holds only data, unless LTO has inlined or dropped all of its functions. */
static void add_units(struct builder *b, const struct dwarf_units *units)
{
	struct build_evidence *evidence = b->evidence;

	b->shared_bytes = units->shared_bytes;
	evidence->code_bytes = pgo_add_sat(units->shared_bytes, units->undescribed_bytes);
	for (size_t i = 0; i < units->list.count; i++) {
		const struct dwarf_unit *unit = &units->list.items[i];
		struct compiled_file file = { unit->name.text, .options_source = PRODUCER,
					      .code_bytes = pgo_known(unit->code_bytes) };

		evidence->code_bytes = pgo_add_sat(evidence->code_bytes, unit->code_bytes);
		if (dwarf_units_is_lto_producer(unit->producer.text)) {
			b->shared_bytes = pgo_add_sat(b->shared_bytes, unit->code_bytes);
			continue;
		}
		if (unit->is_assembly) {
			b->assembly_bytes = pgo_add_sat(b->assembly_bytes, unit->code_bytes);
			continue;
		}
		b->split_units += unit->is_split;
		if (unit->producer.text)
			file.options = options_of(b, unit->producer.text);
		if (unit->code_bytes || file.options.given[OPTIONS_LTO])
			vec_push(&evidence->files, file);
	}
}

/* A line that repeats a producer adds nothing, and one of clang's can complete a unit by name. */
static void add_command_lines(struct builder *b, const struct build_record *record)
{
	string_list lines = record->command_lines;
	struct build_evidence *evidence = b->evidence;
	struct pgo_map by_name = { 0 };

	for (size_t i = 0; i < evidence->files.count; i++)
		must_have(pgo_map_insert(&by_name, (uintptr_t)evidence->files.items[i].name, 0, i));
	for (size_t i = 0; i < lines.count; i++) {
		const char *line = lines.items[i];

		if (strstr(line, " -fltrans")) {
			b->lto_line = line;
			continue;
		}
		if (pgo_map_find(&b->parsed, (uintptr_t)line, 0))
			continue;

		struct recorded_options options = options_of(b, line);
		const uint64_t *number =
			options.source ? pgo_map_find(&by_name, (uintptr_t)options.source, 0)
				       : NULL;
		struct compiled_file *unit = number ? &evidence->files.items[*number] : NULL;

		if (unit && !unit->options.has_options) {
			options.compiler = unit->options.compiler;
			unit->options = options;
			unit->options_source = COMMAND_LINE_SECTION;
		} else if (options.has_options &&
			   (!unit || memcmp(unit->options.given, options.given,
					    sizeof(options.given)) != 0)) {
			vec_push(&evidence->files, (struct compiled_file){ options.source, options,
									   COMMAND_LINE_SECTION });
		}
	}
	pgo_map_deinit(&by_name);
	b->lines_cover_code |= lines.count && !record->lines_may_miss_code;
}

static int largest_first(const void *first, const void *second)
{
	const struct compiled_file *a = first, *b = second;
	int order = PGO_COMPARE(b->code_bytes.value, a->code_bytes.value);

	return order ? order : text_compare(a->name, b->name);
}

/* The keys are interned or static. A file whose key is NULL is in no group. */
static file_groups group_files(const struct build_evidence *evidence,
			       const char *(*key_of)(const struct compiled_file *,
						     enum option_group),
			       enum option_group kind)
{
	file_groups groups = { 0 };
	struct pgo_map numbers = { 0 };

	vec_reserve(&groups, 1);
	for (size_t i = 0; i < evidence->files.count; i++) {
		const struct compiled_file *file = &evidence->files.items[i];
		const char *key = key_of(file, kind);

		if (!key)
			continue;

		uint64_t number = *(uint64_t *)must_have(pgo_map_insert(
			&numbers, (uintptr_t)key, file->code_bytes.known, groups.count));

		if (number == groups.count)
			vec_push(&groups,
				 (struct file_group){ key, file->options_source,
						      .lacks_size = !file->code_bytes.known });
		groups.items[number].count++;
		groups.items[number].bytes =
			pgo_add_sat(groups.items[number].bytes, file->code_bytes.value);
	}
	pgo_map_deinit(&numbers);
	return groups;
}

static const char *compiler_of(const struct compiled_file *file, enum option_group kind)
{
	(void)kind;
	return file->options.compiler;
}

static const char *option_of(const struct compiled_file *file, enum option_group kind)
{
	return file->options.given[kind];
}

static const char *lack_of(const struct compiled_file *file, enum option_group kind)
{
	static const char key[] = "";

	return file->options.has_options && !file->options.given[kind] ? key : NULL;
}

/* "3 source files (12.0% of the code)", to be freed. The linker merges equal command lines. */
static char *describe_group(const struct builder *b, const struct file_group *group)
{
	if (group->lacks_size)
		return memory_printf("%s recorded command line%s", SHOW_NUMBER(group->count),
				     plural(group->count));
	if (!b->evidence->code_bytes)
		return memory_printf("%s source file%s", SHOW_NUMBER(group->count),
				     plural(group->count));
	return memory_printf("%s source file%s (%s%s of the code)", SHOW_NUMBER(group->count),
			     plural(group->count), b->shared_bytes ? "at least " : "",
			     SHOW_SHARE((double)group->bytes / (double)b->evidence->code_bytes));
}

static void add_compiler_facts(struct builder *b)
{
	struct build_evidence *evidence = b->evidence;
	file_groups groups = group_files(evidence, compiler_of, 0);
	uint64_t bytes[FAMILY_COUNT] = { 0 };

	for (size_t i = 0; i < groups.count; i++) {
		const struct file_group *group = &groups.items[i];
		enum compiler_family family = recorded_options_family(group->key);
		char *files = describe_group(b, group);

		add_fact(b, group->lacks_size ? group->source : PRODUCER, "compiled by %s: %s",
			 group->key, files);
		free(files);
		bytes[family] = pgo_add_sat(bytes[family], group->bytes);
		evidence->family = PGO_MAX(evidence->family, family);
	}
	for (enum compiler_family family = FAMILY_GCC; family < FAMILY_COUNT; family++)
		if (bytes[family] > evidence->code_bytes / 2)
			evidence->family = family;
	pgo_vec_deinit(&groups);
}

static void add_comment_facts(struct builder *b, string_list comments)
{
	for (size_t i = 0; i < comments.count; i++) {
		const char *comment = comments.items[i];
		enum compiler_family family = recorded_options_family(comment);

		if (family)
			add_fact(b, COMMENT_SECTION, "holds code from %s", comment);
		b->evidence->family = PGO_MAX(b->evidence->family, family);
	}
}

/* Returns whether any file has an option of that kind. */
static bool add_option_facts(struct builder *b, enum option_group kind)
{
	file_groups groups = group_files(b->evidence, option_of, kind);
	bool any = groups.count;

	for (size_t i = 0; i < groups.count; i++) {
		char *files = describe_group(b, &groups.items[i]);

		add_fact(b, groups.items[i].source, "%s was given for %s%s", groups.items[i].key,
			 files, kind == OPTIONS_PROFILE_USE ? INTENT_ONLY : "");
		free(files);
	}
	pgo_vec_deinit(&groups);
	return any;
}

static void list_lacking_files(const struct build_evidence *evidence,
			       const struct file_group *group, text_buffer *text)
{
	size_t named = 0;

	for (size_t i = 0; i < evidence->files.count && named < BUILD_EVIDENCE_NAMED_FILES; i++) {
		const struct compiled_file *file = &evidence->files.items[i];

		if (file->name && lack_of(file, OPTIONS_PROFILE_USE) &&
		    file->code_bytes.known != group->lacks_size)
			text_append(text, "%s%s", named++ ? ", " : ": ", file->name);
	}
	if (named && named < group->count)
		text_append(text, " and %s more", SHOW_NUMBER(group->count - named));
}

/* Of the code, by the sizes in the debug information. NAN if there is no code. */
static double unrecorded_share(const struct builder *b)
{
	const struct build_evidence *evidence = b->evidence;
	uint64_t recorded = pgo_add_sat(b->shared_bytes, b->assembly_bytes);

	for (size_t i = 0; i < evidence->files.count; i++)
		if (evidence->files.items[i].options.has_options)
			recorded = pgo_add_sat(recorded, evidence->files.items[i].code_bytes.value);
	return (double)(evidence->code_bytes - recorded) / (double)evidence->code_bytes;
}

static void add_profile_option_facts(struct builder *b)
{
	struct build_evidence *evidence = b->evidence;
	bool given = add_option_facts(b, OPTIONS_PROFILE_USE);
	file_groups groups = group_files(evidence, lack_of, OPTIONS_PROFILE_USE);
	double unrecorded = unrecorded_share(b);
	bool complete = unrecorded <= MAX_UNRECORDED_SHARE || (b->lines_cover_code && !b->lto_line);

	for (size_t i = 0; i < groups.count; i++) {
		char *files = describe_group(b, &groups.items[i]);
		text_buffer text = { 0 };

		text_append(&text, "no profile option was given for %s", files);
		if (given)
			list_lacking_files(evidence, &groups.items[i], &text);
		add_fact(b, groups.items[i].source, "%s", text.items);
		pgo_vec_deinit(&text);
		free(files);
	}
	if (given)
		evidence->intent = INTENT_PRESENT;
	else if (groups.count && complete && !b->split_units)
		evidence->intent = INTENT_ABSENT;
	if ((given || groups.count) && !complete && evidence->files.items[0].code_bytes.known &&
	    unrecorded > MAX_UNRECORDED_SHARE)
		add_fact(b, PRODUCER, "%s of the code does not record its options",
			 SHOW_SHARE(unrecorded));
	if (b->split_units)
		add_fact(b, "DW_AT_dwo_name",
			 "the options of %s source file%s are in .dwo files, which are not read",
			 SHOW_NUMBER(b->split_units), plural(b->split_units));
	pgo_vec_deinit(&groups);
}

static void add_lto_facts(struct builder *b)
{
	if (add_option_facts(b, OPTIONS_LTO) || !b->lto_line)
		return;

	const char *option = options_of(b, b->lto_line).given[OPTIONS_PROFILE_USE];

	add_fact(b, COMMAND_LINE_SECTION,
		 "GCC's LTO generated code, whose sources record no options");
	if (option) {
		add_fact(b, COMMAND_LINE_SECTION, "%s was given to the link" INTENT_ONLY, option);
		b->evidence->intent = INTENT_PRESENT;
	}
}

static void add_debug_error_facts(struct builder *b, const struct build_record *record)
{
	if (record->debug_damage)
		add_fact(b, ".debug_info", "the debug information cannot be read: %s",
			 record->debug_damage);
	if (record->units.supplement_path)
		add_fact(b, ".gnu_debugaltlink",
			 "part of the debug information is in %s, which was not found",
			 record->units.supplement_path);
}

static void add_go_facts(struct builder *b, const struct build_record *record)
{
	bool given = record->go_pgo && strcmp(record->go_pgo, "off") != 0;

	add_fact(b, PGO_GO_SECTION, "compiled by Go (%s)", record->go_version);
	if (given)
		add_fact(b, PGO_GO_SECTION, "-pgo=%s was given" INTENT_ONLY, record->go_pgo);
	else
		add_fact(b, PGO_GO_SECTION, "no profile was given with -pgo");
	if (record->go_cover)
		add_fact(b, PGO_GO_SECTION, "-cover=%s was given", record->go_cover);
	b->evidence->family = FAMILY_GO;
	b->evidence->intent = given ? INTENT_PRESENT : INTENT_ABSENT;
}

/* BOLT brings a profile of its own, whatever the compiler was given. */
static void add_bolt_facts(struct builder *b, const struct build_record *record)
{
	const char *note = record->bolt_note;
	const char *command = note ? strstr(note, "command line: ") : NULL;

	if (command)
		add_fact(b, PGO_BOLT_NOTE_SECTION, "rewritten by BOLT, with the %s", command);
	else
		add_fact(b, record->bolt_section, "rewritten by BOLT");
	if (command && (strstr(command, "-data") || strstr(command, " -p ")))
		b->evidence->intent = INTENT_PRESENT;
	else if (b->evidence->intent == INTENT_ABSENT)
		b->evidence->intent = INTENT_UNKNOWN;
}

void build_evidence_init(struct build_evidence *evidence, const struct build_record *record,
			 const struct build_record *debug, struct pgo_names *strings)
{
	struct builder b = { evidence, strings };
	const struct build_record *dwarf =
		debug && debug->has_dwarf && !record->has_dwarf ? debug : record;

	if (!debug)
		debug = record;
	*evidence = (struct build_evidence){ 0 };
	add_units(&b, &dwarf->units);
	add_command_lines(&b, record);
	add_command_lines(&b, debug);
	pgo_vec_sort(&evidence->files, largest_first);
	add_comment_facts(&b, record->comments);
	add_comment_facts(&b, debug->comments);
	add_compiler_facts(&b);
	add_profile_option_facts(&b);
	add_option_facts(&b, OPTIONS_INSTRUMENTATION);
	add_lto_facts(&b);
	add_debug_error_facts(&b, dwarf);
	if (record->go_version)
		add_go_facts(&b, record);
	if (record->bolt_section)
		add_bolt_facts(&b, debug->bolt_note ? debug : record);
	pgo_map_deinit(&b.stated);
	pgo_map_deinit(&b.parsed);
	pgo_vec_deinit(&b.options);
}

void build_evidence_deinit(struct build_evidence *evidence)
{
	pgo_vec_deinit(&evidence->facts);
	pgo_vec_deinit(&evidence->files);
}

const char *build_evidence_problem(const struct build_evidence *evidence)
{
	static const char *const problems[] = {
		[INTENT_UNKNOWN] = "it has no entry counts to show whether a profile was applied",
		[INTENT_ABSENT] = "it records that it was compiled without a profile option",
		[INTENT_PRESENT] = ("it records a profile option, which shows intent, but has no "
				    "entry counts to show that the profile was applied"),
	};

	return problems[evidence->intent];
}

const char *build_evidence_advice(const struct build_evidence *evidence)
{
	static const struct {
		const char *to_judge, *to_optimise;
	} advice[FAMILY_COUNT] = {
		[FAMILY_UNKNOWN] = { "build it through pgometa-cc to get a verdict",
				     "compile it with -fprofile-use, through pgometa-cc" },
		[FAMILY_GCC] = { "build it with CC=\"pgometa-cc gcc\" to get a verdict",
				 "compile it with -fprofile-use and CC=\"pgometa-cc gcc\"" },
		[FAMILY_CLANG] = { "to get a verdict, build it with CC=\"pgometa-cc clang\", or "
				   "with " PGO_MAP_FLAGS,
				   "compile it with -fprofile-use and CC=\"pgometa-cc clang\"" },
		[FAMILY_RUSTC] = { "build it with the flags from "
				   "\"pgodump flags --compiler=rustc\" to get a verdict",
				   "compile it with rustc's -Cprofile-use" },
		[FAMILY_GO] = { "Go records no more than its -pgo setting, so accept this with an "
				"override",
				"build it with \"go build -pgo=FILE\", or put default.pgo in its "
				"main package" },
	};

	return evidence->intent == INTENT_ABSENT ? advice[evidence->family].to_optimise
						 : advice[evidence->family].to_judge;
}

static void summarise_option(const struct build_evidence *evidence, enum option_group kind,
			     text_buffer *text)
{
	const char *option = NULL;
	size_t count = 0;

	for (size_t i = 0; i < evidence->files.count; i++) {
		const char *given = evidence->files.items[i].options.given[kind];

		count += given != NULL;
		if (!option)
			option = given;
	}
	if (option)
		text_append(text, ", %s", option);
	if (option && count < evidence->files.count)
		text_append(text, " for %s of %s files", SHOW_NUMBER(count),
			    SHOW_NUMBER(evidence->files.count));
}

char *build_evidence_summary(const struct build_evidence *evidence)
{
	static const char *const compilers[FAMILY_COUNT] = {
		[FAMILY_UNKNOWN] = "an unknown compiler",
		[FAMILY_GCC] = "GCC",
		[FAMILY_CLANG] = "clang",
		[FAMILY_RUSTC] = "rustc",
		[FAMILY_GO] = "Go",
	};
	text_buffer text = { 0 };

	text_append(&text, "compiled by %s", compilers[evidence->family]);
	for (enum option_group kind = 0; kind < OPTION_GROUP_COUNT; kind++)
		summarise_option(evidence, kind, &text);
	if (evidence->intent == INTENT_ABSENT)
		text_append(&text, ", no profile option");
	return text.items;
}
