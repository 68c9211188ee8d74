/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/driver_command.h"

#include <limits.h>
#include <unistd.h>

#include "base/patterns.h"

PGO_PATTERNS(no_object, "-E", "-S", "-M", "-MM", "-fsyntax-only", "-###", "--version", "--help*",
	     "-help", "--target-help", "-print-*", "--print-*", "-dumpversion", "-dumpfullversion",
	     "-dumpmachine", "-dumpspecs", "--preprocess", "--assemble", "--dependencies",
	     "--user-dependencies", "--analyze", "--precompile", "-emit-ast", "-fdriver-only",
	     "-ccc-print-*", "-cc1*");

/* These take the next word. The first list writes files, or matters only to the linker. */
PGO_PATTERNS(side_options_with_value, "-MF", "-MT", "-MQ", "-MJ", "-serialize-diagnostics",
	     "--serialize-diagnostics", "-dependency-file", "-dependency-dot",
	     "-gen-cdb-fragment-path", "-dumpdir", "-dumpbase", "-dumpbase-ext", "-aux-info",
	     "-Xlinker", "-l", "-L", "-T", "-u", "-z", "-e", "-rpath", "-module-dependency-dir",
	     "-dsym-dir", "-Xoffload-linker*", "-Tbss", "-Tdata", "-Ttext", "--for-linker",
	     "--force-link", "--library-directory", "--dumpbase", "--dumpdir");
PGO_PATTERNS(options_with_value, "-[ABDFGIUb]", "-include", "-include-pch", "-imacros",
	     "-idirafter", "-iprefix", "-iquote", "-isysroot", "-isystem", "-isystem-after",
	     "-imultilib", "-imultiarch", "-iwithprefix", "-iwithprefixbefore", "-iwithsysroot",
	     "-iframework", "-ivfsoverlay", "-vfsoverlay", "-cxx-isystem", "-stdlib++-isystem",
	     "--sysroot", "-resource-dir", "--param", "-mllvm", "-meabi", "-mthread-model", "-arch",
	     "-wrapper", "-specs", "-Xclang", "-Xassembler", "-Xpreprocessor", "-Xanalyzer",
	     "-Xarch_*", "-Xopenmp-target*", "-Xcuda-*", "-target", "--config",
	     "-working-directory", "--include", "--include-directory", "--define-macro",
	     "--undefine-macro", "--std", "-ccc-install-dir", "-ccc-gcc-name", "-Xclangas",
	     "-mmlir", "-iframeworkwithsysroot", "-iapinotes-modules", "-fmodules-user-build-path",
	     "-darwin-target-variant*", "--analyzer-output", "--assert", "--imacros",
	     "--include-directory-after", "--include-prefix", "--include-with-prefix",
	     "--include-with-prefix-after", "--include-with-prefix-before", "--prefix", "--specs",
	     "--stdlib", "--rtlib", "--for-assembler");
PGO_PATTERNS(side_options, "-c", "--compile", "-v", "-H", "-M*", "-Wp,-M*", "-Wl,*", "-l*",
	     "-save-temps*", "--save-temps*", "-save-stats*", "-ftime-trace*",
	     "-fsave-optimization-record*", "-foptimization-record-*", "-fproc-stat-report*",
	     "-fthin-link-bitcode=*", "-fmodule-output*", "--write-dependencies",
	     "--write-user-dependencies");
PGO_PATTERNS(target_options, "-target", "--target=*", "-m16", "-m32", "-m64", "-mx32", "--config*",
	     "--no-default-config", "-integrated-as", "-no-integrated-as", "-fintegrated-as",
	     "-fno-integrated-as", "-fbasic-block-sections=[an]*", "-fbasic-block-sections=labels",
	     "-fopenmp", "-fopenmp-targets=*", "--offload-arch=*", "-fsycl");
PGO_PATTERNS(user_dependency_options, "-MMD", "-Wp,-MMD*", "--write-user-dependencies",
	     "-dependency-file");
PGO_PATTERNS(linker_inputs, "-l*", "-Wl,*", "-Xlinker");

PGO_PATTERNS(languages, "c", "c++", "objective-c", "objective-c++", "c++-module", "*cpp-output");
PGO_PATTERNS(source_names, "*.[cCimM]", "*.cc", "*.CC", "*.cp", "*.cpp", "*.CPP", "*.cxx", "*.CXX",
	     "*.c++", "*.C++", "*.ii", "*.mm", "*.mi", "*.mii", "*.cppm", "*.ccm", "*.cxxm");
PGO_PATTERNS(header_names, "*.[hH]", "*.hh", "*.hpp", "*.hxx");

PGO_PATTERNS(profile_options, "-fprofile-use", "-fprofile-use=*", "-fprofile-instr-use",
	     "-fprofile-instr-use=*");
PGO_PATTERNS(no_profile_options, "-fno-profile-use", "-fno-profile-instr-use");
PGO_PATTERNS(sample_options, "-fprofile-sample-use=*", "-fauto-profile=*");
PGO_PATTERNS(no_sample_options, "-fno-profile-sample-use", "-fno-auto-profile");

/* Each kind of instrumentation has options that turn it on, and one that turns it off. */
static const struct {
	const char *on[3], *off;
} instrumentation[] = {
	{ { "-fprofile-generate", "-fprofile-generate=*" }, "-fno-profile-generate" },
	{ { "-fprofile-instr-generate", "-fprofile-instr-generate=*" },
	  "-fno-profile-instr-generate" },
	{ { "-fprofile-arcs" }, "-fno-profile-arcs" },
	{ { "--coverage", "-coverage" }, "" },
};

static const char *value_of(const char *option)
{
	const char *equals = strchr(option, '=');

	return equals ? equals + 1 : "";
}

struct parser {
	struct driver_command *command;
	const char *language;
	bool compiles_only, makes_no_object, has_input;
	bool instruments[PGO_LENGTH(instrumentation)];
};

static bool add_input(struct parser *p, const char *path)
{
	bool by_name = strcmp(p->language, "none") == 0;

	if (by_name ? pgo_patterns_match(header_names, path)
		    : pgo_ends_with(p->language, "-header"))
		return true;
	p->has_input = true;
	if (by_name ? pgo_patterns_match(source_names, path)
		    : pgo_patterns_match(languages, p->language))
		return pgo_vec_push(&p->command->sources,
				    (struct driver_source){ path, p->language });
	return pgo_vec_push(&p->command->other_inputs, path);
}

static void note_profile_option(struct parser *p, const char *word)
{
	struct driver_command *command = p->command;

	if (pgo_patterns_match(profile_options, word))
		command->profile = value_of(word);
	else if (pgo_patterns_match(no_profile_options, word))
		command->profile = NULL;
	else if (pgo_patterns_match(sample_options, word))
		command->sample_profile = value_of(word);
	else if (pgo_patterns_match(no_sample_options, word))
		command->sample_profile = NULL;
	else if (pgo_starts_with(word, "-fcs-profile-generate"))
		command->instruments_context = true;
	else if (strcmp(word, "-fno-profile-generate") == 0)
		command->instruments_context = false;
	for (size_t i = 0; i < PGO_LENGTH(instrumentation); i++) {
		if (pgo_patterns_match(instrumentation[i].on, word))
			p->instruments[i] = true;
		else if (strcmp(instrumentation[i].off, word) == 0)
			p->instruments[i] = false;
	}
}

static void note_option(struct parser *p, const char *word, const char *value)
{
	struct driver_command *command = p->command;

	p->makes_no_object |= pgo_patterns_match(no_object, word);
	p->has_input |= pgo_patterns_match(linker_inputs, word);
	if (strcmp(word, "-c") == 0 || strcmp(word, "--compile") == 0)
		p->compiles_only = true;
	else if (pgo_starts_with(word, "-O"))
		command->optimisation = word[2] ? word : "-O1";
	else if (pgo_patterns_match(user_dependency_options, word) ||
		 (value && pgo_patterns_match(user_dependency_options, value)))
		command->omits_system_headers = true;
	else if (pgo_ends_with(word, "-serialize-diagnostics"))
		command->saves_diagnostics = true;
	else if (pgo_starts_with(word + strspn(word, "-"), "save-temps"))
		command->saves_temporaries = true;
	else if (strcmp(word, "-H") == 0 || strcmp(word, "--trace-includes") == 0)
		command->lists_headers = true;
	else if (strcmp(word, "-emit-llvm") == 0)
		command->emits_llvm = true;
	else if (pgo_ends_with(word, "basic-block-address-map"))
		command->refuses_map = pgo_starts_with(word, "-fno-");
	else if (pgo_starts_with(word, "-working-directory"))
		command->working_directory = value ? value : value_of(word);
	else
		note_profile_option(p, word);
}

static bool add_words(word_list *list, const char *word, const char *value)
{
	return pgo_vec_push(list, word) && (!value || pgo_vec_push(list, value));
}

/* Without a value the command is wrong, and a flag of ours would be taken for one. */
static const char *take_next_word(struct parser *p, const char *const **at)
{
	p->makes_no_object |= !(*at)[1];
	return (*at)[1] ? *++*at : NULL;
}

/* The value of -oFILE, -o FILE, --output=FILE or --output FILE, for example; else NULL. */
static const char *take_value(struct parser *p, const char *const **at, const char *letter,
			      const char *name)
{
	const char *word = **at;

	if (strcmp(word, letter) == 0 || strcmp(word, name) == 0)
		return take_next_word(p, at);
	if (pgo_starts_with(word, name) && word[strlen(name)] == '=')
		return value_of(word);
	return pgo_starts_with(word, letter) ? word + strlen(letter) : NULL;
}

/* Leaves *at on the option's last word. */
static bool add_option(struct parser *p, const char *const **at)
{
	struct driver_command *command = p->command;
	const char *word = **at, *value;

	if (!pgo_starts_with(word, "-obj") && (value = take_value(p, at, "-o", "--output"))) {
		command->output = value;
		return true;
	}
	if ((value = take_value(p, at, "-x", "--language"))) {
		p->language = value;
		return true;
	}

	bool is_side = pgo_patterns_match(side_options_with_value, word);

	if (is_side || pgo_patterns_match(options_with_value, word))
		value = take_next_word(p, at);
	note_option(p, word, value);
	if (pgo_patterns_match(target_options, word) &&
	    !add_words(&command->target_options, word, value))
		return false;
	return is_side || pgo_patterns_match(side_options, word) ||
	       add_words(&command->options, word, value);
}

/* Of that very word, or of the final NULL. 0 if the word is from a response file. */
static size_t position_of(const char *const *arguments, const char *word)
{
	size_t at = 0;

	while (arguments[at] && arguments[at] != word)
		at++;
	return arguments[at] == word ? at : 0;
}

static bool parse(struct driver_command *command, const char *const *arguments,
		  const char *const *words)
{
	struct parser p = { command, "none" };
	const char *dashes = NULL;

	for (const char *const *at = words; *at; at++) {
		bool is_option = !dashes && (*at)[0] == '-' && (*at)[1];

		if (is_option && strcmp(*at, "--") == 0)
			dashes = *at;
		else if (!(is_option ? add_option(&p, &at) : add_input(&p, *at)))
			return false;
	}
	command->flags_at = position_of(arguments, dashes);
	command->instruments = command->instruments_context;
	for (size_t i = 0; i < PGO_LENGTH(instrumentation); i++)
		command->instruments |= p.instruments[i];
	if (p.has_input && !p.makes_no_object)
		command->action = p.compiles_only ? DRIVER_COMPILE : DRIVER_LINK;
	return true;
}

bool driver_command_init(struct driver_command *command, const char *const *arguments,
			 struct pgo_error *err)
{
	*command = (struct driver_command){ .optimisation = "-O0" };

	word_list words = { 0 };
	bool ok = words_expand(arguments, &command->arena, &words, NULL, err);

	if (ok && !(pgo_vec_push(&words, NULL) && parse(command, arguments, words.items)))
		ok = pgo_fail_nomem(err);
	pgo_vec_deinit(&words);
	return ok;
}

void driver_command_deinit(struct driver_command *command)
{
	pgo_vec_deinit(&command->sources);
	pgo_vec_deinit(&command->other_inputs);
	pgo_vec_deinit(&command->options);
	pgo_vec_deinit(&command->target_options);
	pgo_arena_deinit(&command->arena);
}

bool driver_command_run_in(struct driver_command *command, const char *directory)
{
	const char *own = command->working_directory;

	command->working_directory = directory;
	if (own)
		command->working_directory = driver_command_path(command, &command->arena, own);
	return command->working_directory;
}

const char *driver_command_value(const struct driver_command *command, const char *prefix)
{
	for (size_t i = command->options.count; i-- > 0;)
		if (pgo_starts_with(command->options.items[i], prefix))
			return command->options.items[i] + strlen(prefix);
	return NULL;
}

const char *driver_command_path(const struct driver_command *command, struct pgo_arena *arena,
				const char *name)
{
	if (!command->working_directory || name[0] == '/')
		return name;
	return pgo_arena_printf(arena, "%s/%s", command->working_directory, name);
}

/* These are matched against a file's own name, against its path, and against our directory. */
PGO_PATTERNS(test_names, "conftest", "conftest[0-9.]*", "libconftest.*", "cmTC_*",
	     "CMake*CompilerId.*");
PGO_PATTERNS(test_paths, "*/meson-private/*");
PGO_PATTERNS(test_directories, "*/meson-private", "*/meson-private/*", "*/CMakeFiles/CMakeTmp",
	     "*/CMakeFiles/CMakeScratch/*", "*/CMakeFiles/_CMakeLTOTest-*");

static bool is_test_file(const char *path)
{
	return path && (pgo_patterns_match(test_names, basename(path)) ||
			pgo_patterns_match(test_paths, path));
}

bool driver_command_is_configure_test(const struct driver_command *command)
{
	char directory[PATH_MAX];

	if (is_test_file(command->output))
		return true;
	if (command->sources.count && is_test_file(command->sources.items[0].path))
		return true;
	return getcwd(directory, sizeof(directory)) &&
	       pgo_patterns_match(test_directories, directory);
}
