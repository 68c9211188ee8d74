pgodump-flags(1)

# NAME

pgodump-flags - print the flags for compiling with metadata and checking the link

# SYNOPSIS

*pgodump flags* [_OPTION_]...

# DESCRIPTION

*pgodump flags* asks a compiler for its version and its linker, and prints a
line of flags. They make the compiler write the block map with counts, and have
each link checked. The check is done by *pgometa-ld*(7) with ld.bfd and gold,
and by *pgometa-link*(1) with lld and mold. You still need your own *-O2* and
*-fprofile-use*.

GCC needs one flag for the block map, *-specs*=_FILE_, both when compiling and
when linking. That flag also adds a unit record to each object, as
*pgometa-cc*(1) does.

Without *--compile* or *--link*, both sets of flags are printed, for a command
that compiles and links. Flags are quoted for the shell where necessary, as
*pkg-config*(1) does. Use *eval* if pgometa is installed under a path that
contains a space.

Warnings go to standard error. The following combinations cannot work, and are
refused:

- gold with *--gc-sections*, or with rustc
- the plugin with lld or mold
- LTO with an lld that is older than clang, or with GCC and lld
- counts with an LLVM that is older than version 19

# OPTIONS

*--compile*
	Print only the flags for compiling.

*--link*
	Print only the flags for linking. Put any *-plugin-opt* that is meant for
	LLVM before them.

*--compiler*=_COMMAND_
	Print the flags for this clang, rustc or GCC. The default is *$CC*, or
	*clang* if that is not set.

*--linker*=bfd|gold|lld|mold
	Select this linker. The default is the one that the compiler runs, so name
	the linker here if the build chooses another.

*--lto*=none|thin|full
	Turn on link-time optimisation. The linker then generates the code, so the
	flags for the block map are repeated for it.

*--gc-sections*
	Add the flags that make the linker drop unused functions.

*--checker*=plugin|launcher|none
	Choose what checks the link. Use *none* if you put *pgometa-link* in front of
	the link command yourself.

*--link-option*=_OPTION_
	Pass an option, such as *fail-on=warning*, to the plugin or the launcher.
	This option may be repeated.

*--discriminators*
	Add the flags for *pgodump-discriminators*(1).

*--improved-discriminators*
	Add the same flags, and select LLVM's improved encoding of discriminators.

*--remarks*
	Add the flags for *pgodump-remarks*(1). They ask for each remark's hotness,
	so clang prints a warning unless it is given a profile.

*--format*=_FORMAT_
	Write *text* or *json*.

The common options of *pgodump*(1) apply too.

# EXIT STATUS

The exit status is 0 on success, 1 if the combination cannot work, and 2 if the
compiler or the linker cannot be run.

# EXAMPLE

```
clang-22 -O2 -fprofile-use=app.profdata -o app main.c \\
	$(pgodump flags --compiler=clang-22 --linker=lld --lto=thin)
```

# SEE ALSO

*pgodump*(1), *pgometa-cc*(1), *pgometa-ld*(7), *pgometa-link*(1)
