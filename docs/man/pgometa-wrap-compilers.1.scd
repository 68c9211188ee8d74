pgometa-wrap-compilers(1)

# NAME

pgometa-wrap-compilers - make a directory of links that put pgometa-cc in front of every compiler

# SYNOPSIS

*pgometa-wrap-compilers* _DIRECTORY_

# DESCRIPTION

This command fills _DIRECTORY_ with one symbolic link to *pgometa-cc*(1) for each
C or C++ compiler on *PATH*. It finds cc, c++, gcc, g++, clang and clang++, with
or without a target before the name and a version after it, as in
x86_64-linux-gnu-gcc-12. Links from an earlier run are replaced.

A build that has _DIRECTORY_ first on its *PATH* compiles through *pgometa-cc*,
unless it names its compiler by an absolute path. The debhelper add-on and the
rpm macro use this command.

# EXAMPLES

```
pgometa-wrap-compilers "$PWD/compilers"
PATH=$PWD/compilers:$PATH make
```

# SEE ALSO

*pgometa-cc*(1), *dh_pgometa*(1)
