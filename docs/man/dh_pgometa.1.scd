dh_pgometa(1)

# NAME

dh_pgometa - stop a package that is instrumented or whose PGO step failed

# SYNOPSIS

*dh_pgometa* [_DEBHELPER-OPTION_]... [*-X*_ITEM_] [*--* _CHECK-OPTION_...]

# DESCRIPTION

*dh_pgometa* runs *pgodump-check*(1) on each package's build directory, with the
debug files that *dh_strip*(1) made, and fails unless all of them pass. It then
runs *pgometa-strip*(1), so that only the debug packages hold the block map.

To use it, add *dh-sequence-pgometa* to the build dependencies, or run
*dh --with pgometa*. The add-on runs *dh_pgometa* after *dh_strip*. It also puts
*pgometa-cc*(1) in front of every C and C++ compiler on *PATH*, so that the
programs record whether their profile was applied.

# OPTIONS

*-X*_ITEM_, *--exclude*=_ITEM_
	Do not check or strip files and directories whose name contains _ITEM_.

*--* _CHECK-OPTION_...
	Pass these options to *pgodump check*.

# FILES

debian/_PACKAGE_.pgo-policy
	This is the package's policy. The first package can use debian/pgo-policy.

# ENVIRONMENT

*DEB_BUILD_OPTIONS*
	With *noopt*, the compilers are left alone and nothing is checked. With
	*nostrip*, nothing is removed.

*DH_PGOMETA_CHECK_ONLY*
	If this is 1, the add-on checks the packages but leaves the compilers alone.

# SEE ALSO

*pgodump-check*(1), *pgometa-wrap-compilers*(1), *debhelper*(7)
