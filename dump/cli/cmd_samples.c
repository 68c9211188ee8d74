/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/commands.h"
#include "cli/console.h"
#include "samples/sample_file.h"
#include "samples/sample_formats.h"
#include "samples/sample_names.h"
#include "samples/sample_print.h"
#include "samples/sample_print_llvm.h"
#include "samples/sample_rekey.h"
#include "samples/sample_reshape.h"
#include "samples/sample_summary.h"

struct settings {
	bool summary, tree, symbol_list, merge_cold, trim_cold, flatten, lossy;
	string_list functions, promotions, debug_directories;
	struct pgo_count depth, cold_count, cold_frames;
	struct real_option min_share;
	int fs_pass;
	const char *binary;
};

#define AT(member) offsetof(struct settings, member)

static const struct cli_option options[] = {
	{ "summary", 0, OPTION_FLAG, AT(summary), NULL,
	  "show the cutoffs and the hot and cold thresholds" },
	{ "tree", 0, OPTION_FLAG, AT(tree), NULL, "show the tree of contexts (the default view)" },
	{ "function", 0, OPTION_LIST, AT(functions), "GLOB",
	  "list the contexts of these functions instead" },
	{ "symbol-list", 0, OPTION_FLAG, AT(symbol_list), NULL,
	  "list the functions of the profiled binary" },
	{ "depth", 0, OPTION_NUMBER, AT(depth), "N", "leave out contexts of more than N frames" },
	{ "min-share", 0, OPTION_REAL, AT(min_share), "X",
	  "leave out contexts with less than this share of the samples, such as 1%" },
	{ "fs-pass", 0, OPTION_CHOICE, AT(fs_pass), "base|pass1|pass2|pass3|last",
	  "clear the discriminator bits that later passes set" },
	{ "promote", 0, OPTION_LIST, AT(promotions), "CONTEXT",
	  "move 'main:3 @ f' to the root, as if that call were not inlined" },
	{ "merge-cold", 0, OPTION_FLAG, AT(merge_cold), NULL,
	  "cut cold contexts to their last frames, and merge them" },
	{ "trim-cold", 0, OPTION_FLAG, AT(trim_cold), NULL, "delete cold contexts" },
	{ "cold-count", 0, OPTION_NUMBER, AT(cold_count), "N",
	  "treat a context as cold if its total is below N (default: the cold threshold)" },
	{ "cold-frames", 0, OPTION_NUMBER, AT(cold_frames), "N",
	  "keep N frames in --merge-cold (default: 1)" },
	{ "flatten", 0, OPTION_FLAG, AT(flatten), NULL, "leave one record for each function" },
	{ "lossy", 0, OPTION_FLAG, AT(lossy), NULL,
	  "with --format=llvm, drop what the text format cannot hold" },
	{ "binary", 0, OPTION_TEXT, AT(binary), "BINARY",
	  "recover the names of MD5 hashes from BINARY" },
	DEBUG_DIR_OPTION(AT(debug_directories)),
	{ 0 },
};

static bool shows_contexts(const struct settings *settings)
{
	return settings->tree || settings->functions.count || settings->depth.known ||
	       settings->min_share.given || !(settings->summary || settings->symbol_list);
}

static const char *find_misuse(const struct settings *settings, enum format format)
{
	bool whole_format = format == FORMAT_LLVM || format == FORMAT_FOLDED;

	if (whole_format && (settings->summary || settings->symbol_list))
		return "--summary and --symbol-list need text, JSON or CSV";
	if (format == FORMAT_LLVM && (settings->depth.known || settings->min_share.given))
		return "--depth and --min-share prune views; for a profile, use --trim-cold";
	if (format != FORMAT_LLVM && settings->lossy)
		return "--lossy needs --format=llvm";
	if (format == FORMAT_CSV &&
	    settings->summary + settings->symbol_list + shows_contexts(settings) > 1)
		return "CSV holds one table: choose --summary, --symbol-list or the contexts";
	if (settings->tree && settings->functions.count)
		return "--tree and --function exclude each other";
	if (settings->min_share.value < 0 || settings->min_share.value > 1)
		return "--min-share takes a share from 0 to 1, or a percentage such as 5%";
	if (settings->cold_count.known && !settings->merge_cold && !settings->trim_cold)
		return "--cold-count needs --merge-cold or --trim-cold";
	if (settings->cold_frames.known && (!settings->merge_cold || !settings->cold_frames.value))
		return "--cold-frames needs --merge-cold, and at least 1 frame";
	return NULL;
}

static uint32_t frames_of(struct pgo_count option, uint32_t otherwise)
{
	return option.known ? (uint32_t)PGO_MIN(option.value, MAX_CONTEXT_DEPTH) : otherwise;
}

static bool recover_names(struct sample_profile *profile, const struct settings *settings,
			  struct pgo_error *err)
{
	if (!settings->binary)
		return sample_names_recover(profile, NULL, err);

	struct binary binary;
	bool ok = binary_open(&binary, settings->binary, settings->debug_directories, err) &&
		  sample_names_recover(profile, &binary, err) && binary_check_intact(&binary, err);

	if (!ok)
		pgo_error_prefix(err, "%s", settings->binary);
	binary_deinit(&binary);
	return ok;
}

static bool promote(struct sample_profile *profile, const char *context, struct pgo_error *err)
{
	context_path path = { 0 };
	bool ok = sample_context_parse(context, &profile->names, &path, err);

	if (ok) {
		uint32_t node = sample_tree_find(&profile->tree, &path);

		if (context_order_has(&profile->tree.order, node))
			sample_profile_promote(profile, node);
		else
			ok = pgo_fail(err, PGO_E_FORMAT,
				      "no such context; --function=NAME lists those of a function");
	}
	pgo_vec_deinit(&path);
	if (!ok)
		return pgo_fail_within(err, "--promote=%s", context);
	return true;
}

static void cut_cold(struct sample_profile *profile, const struct settings *settings)
{
	if (!profile->traits.context_sensitive) {
		console_warning("the profile is not context-sensitive, so it has no cold contexts");
		return;
	}

	uint64_t threshold = settings->cold_count.known
				     ? settings->cold_count.value
				     : sample_summary_compute(profile).lines.cold_threshold.value;

	if (settings->merge_cold)
		sample_profile_cut_cold(profile, threshold, frames_of(settings->cold_frames, 1));
	if (settings->trim_cold)
		sample_profile_cut_cold(profile, threshold, 0);
}

static bool reshape(struct sample_profile *profile, const struct settings *settings,
		    struct pgo_error *err)
{
	if (settings->fs_pass)
		sample_profile_mask(profile,
				    pgo_fs_visible_bits((enum pgo_fs_pass)(settings->fs_pass - 1)));
	for (size_t i = 0; i < settings->promotions.count; i++)
		if (!promote(profile, settings->promotions.items[i], err))
			return false;
	if (settings->merge_cold || settings->trim_cold)
		cut_cold(profile, settings);
	if (settings->flatten)
		sample_profile_flatten(profile);
	return sample_profile_check_one_build(profile, err);
}

static void warn_of_hashes(const struct sample_profile *profile, const struct settings *settings)
{
	size_t hashed = sample_profile_unresolved(profile);

	if (hashed)
		console_warning("%s function names are MD5s; %s", SHOW_NUMBER(hashed),
				settings->binary ? "the binary does not have them"
						 : "--binary recovers them");
}

/* Without any of these, the same counts compile to another program. */
static bool check_fits_text(const struct sample_profile *profile, const struct settings *settings,
			    struct pgo_error *err)
{
	const struct {
		bool present;
		const char *what, *cure;
	} losses[] = {
		{ !settings->binary && sample_profile_unresolved(profile), "names that are MD5s",
		  "recover them with --binary" },
		{ profile->traits.flow_sensitive, "the flow-sensitive flag",
		  "give LLVM -profile-isfs" },
		{ profile->traits.partial, "the partial flag",
		  "give llvm-profdata --gen-partial-profile" },
		{ profile->symbol_list.list.count != 0, "the symbol list",
		  "give llvm-profdata the names from --symbol-list as --prof-sym-list" },
	};
	bool fits = true;

	for (size_t i = 0; i < PGO_LENGTH(losses); i++) {
		if (!losses[i].present)
			continue;
		console_warning("a text profile cannot hold %s; %s", losses[i].what,
				losses[i].cure);
		fits = false;
	}
	if (!fits && !settings->lossy)
		return pgo_fail(err, PGO_E_FORMAT,
				"as text, the profile would optimise the program differently; give "
				"--lossy to write it anyway");
	return true;
}

static bool selects_any(const struct sample_profile *profile, const bool *selected)
{
	FOR_EACH_CONTEXT (walk, &profile->tree.order, CONTEXT_ROOT, WALK_DOWN)
		if (selected[sample_tree_node(&profile->tree, walk.node)->frame.name])
			return true;
	return false;
}

static void show_contexts(struct doc *doc, const struct sample_profile *profile,
			  const struct context_filter *filter)
{
	bool by_function = filter->functions.pattern_count && doc->format != FORMAT_FOLDED;
	struct context_rows rows = by_function ? sample_function_rows(profile, filter)
					       : sample_tree_rows(profile, filter);

	if (by_function)
		sample_print_contexts(doc, profile, &rows);
	else if (doc->format == FORMAT_FOLDED)
		sample_print_folded(doc, profile, &rows);
	else
		sample_print_tree(doc, profile, &rows);
	pgo_vec_deinit(&rows.list);
}

static void show_views(struct doc *doc, const struct sample_profile *profile,
		       const struct settings *settings, const struct context_filter *filter)
{
	doc_begin(doc);
	sample_print_traits(doc, profile);
	if (settings->summary)
		sample_print_summary(doc, profile);
	if (shows_contexts(settings))
		show_contexts(doc, profile, filter);
	if (settings->symbol_list)
		sample_print_symbol_list(doc, profile);
	doc_end(doc);
}

static bool show(struct doc *doc, const struct sample_profile *profile,
		 const struct settings *settings, struct pgo_error *err)
{
	struct context_filter filter = { { settings->functions.items, settings->functions.count },
					 frames_of(settings->depth, 0),
					 settings->min_share.value };

	warn_of_hashes(profile, settings);
	if (doc->format == FORMAT_LLVM && !check_fits_text(profile, settings, err))
		return false;

	bool *selected = sample_select_names(profile, &filter.functions);
	bool ok = !settings->functions.count || selects_any(profile, selected);

	if (ok && doc->format == FORMAT_LLVM)
		sample_print_llvm(doc, profile, selected);
	else if (ok)
		show_views(doc, profile, settings, &filter);
	free(selected);
	if (!ok)
		return selection_fail_unmatched(&filter.functions, "the profile", err);
	return true;
}

static int run(struct cli *cli, const void *data)
{
	const struct settings *settings = data;
	const char *misuse = find_misuse(settings, cli->doc.format);
	struct sample_profile profile;
	struct pgo_error err;

	if (misuse) {
		console_usage_error(cli->command, "%s", misuse);
		return EXIT_TROUBLE;
	}
	sample_profile_init(&profile);
	profile.without_callers = settings->flatten && !settings->promotions.count &&
				  !settings->merge_cold && !settings->trim_cold;

	bool ok = sample_profile_add_files(&profile, (const char *const *)cli->operands,
					   cli->operand_count, &err) &&
		  recover_names(&profile, settings, &err) && reshape(&profile, settings, &err) &&
		  show(&cli->doc, &profile, settings, &err);

	if (!ok)
		console_error("%s", err.message);
	sample_profile_deinit(&profile);
	return ok ? EXIT_PASS : EXIT_TROUBLE;
}

const struct command samples_command = {
	.name = "samples",
	.operands = "PROFILE...",
	.purpose = "show, reshape and write LLVM sample profiles",
	.min_operands = 1,
	.formats = TABLE_FORMATS | FORMAT_BIT(FORMAT_LLVM) | FORMAT_BIT(FORMAT_FOLDED),
	.options = options,
	.settings_size = sizeof(struct settings),
	.run = run,
};
