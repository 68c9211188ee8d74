pgodump-flags(1)

# NAME

pgodump-flags - print the flags for compiling with metadata and checking the link

# SYNOPSIS

*pgodump flags* [_OPTION_]...

# DESCRIPTION

*pgodump flags* asks a compiler for its version and its linker, and prints on
one line the flags that make it write the block map with counts and have each
link checked: by *pgometa-ld*(7) on ld.bfd and gold, and by *pgometa-link*(1) on
lld and mold. Add your own *-O2* and *-fprofile-use*.

For GCC the map takes one flag, *-specs*=_FILE_, which belongs in both sets. It
also gives each object its unit record, as *pgometa-cc*(1) does.

Without *--compile* or *--link* it prints both sets, for a command that compiles
and links. A word that needs quoting is quoted for the shell, as *pkg-config*(1)
does: use *eval* if pgometa's path has a space.

Warnings go to standard error. These cannot work: gold with *--gc-sections* or
with rustc; the plugin with lld or mold; LTO with an lld older than clang, or
with GCC and lld; counts before LLVM 19.

# OPTIONS

*--compile*
	Print only the flags for compiling.

*--link*
	Print only the flags for linking. Put any *-plugin-opt* that is meant for
	LLVM before them.

*--compiler*=_COMMAND_
	The clang, rustc or GCC to ask. The default is *$CC*, or *clang*.

*--linker*=bfd|gold|lld|mold
	Select this linker. The default is the one that the compiler runs, so name
	the linker here if the build chooses another.

*--lto*=none|thin|full
	Turn on link-time optimisation, and repeat the map's flags for the linker,
	which then generates the code.

*--gc-sections*
	Drop unused functions.

*--checker*=plugin|launcher|none
	What checks the link. Use *none* if you put *pgometa-link* before the
	command yourself.

*--link-option*=_OPTION_
	Give the checker an option, such as *fail-on=warning*. May be repeated.

*--discriminators*
	Add the flags for *pgodump-discriminators*(1).

*--improved-discriminators*
	The same, in LLVM's improved encoding.

*--remarks*
	Add the flags for *pgodump-remarks*(1). They ask for hotness, so clang warns
	unless it is given a profile.

*--format*=_FORMAT_
	*text* or *json*.

The common options of *pgodump*(1) apply too.

# EXIT STATUS

0; 1 if the combination cannot work; 2 if the compiler or linker cannot be run.

# EXAMPLE

```
clang-22 -O2 -fprofile-use=app.profdata -o app main.c \\
	$(pgodump flags --compiler=clang-22 --linker=lld --lto=thin)
```

# SEE ALSO

*pgodump*(1), *pgometa-ld*(7), *pgometa-link*(1)
