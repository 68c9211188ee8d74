dh_pgometa(1)

# NAME

dh_pgometa - stop a package that is instrumented or whose PGO step failed

# SYNOPSIS

*dh_pgometa* [_DEBHELPER-OPTION_]... [*-X*_ITEM_] [*--* _CHECK-OPTION_...]

# DESCRIPTION

Runs *pgodump-check*(1) on each package's build directory, with the debug files
that *dh_strip*(1) made, and fails unless all pass. It then runs
*pgometa-strip*(1), so that only the debug packages hold the block map.

A build dependency on *dh-sequence-pgometa*, or *dh --with pgometa*, runs it
after *dh_strip*.

# OPTIONS

*-X*_ITEM_, *--exclude*=_ITEM_
	Do not check or strip files and directories whose name contains _ITEM_.

*--* _CHECK-OPTION_...
	Pass these options to *pgodump check*.

# FILES

debian/_PACKAGE_.pgo-policy
	The package's policy. For the first package, debian/pgo-policy will do.

# ENVIRONMENT

*DEB_BUILD_OPTIONS*
	With *noopt* nothing is checked, and with *nostrip* nothing is removed.

# SEE ALSO

*pgodump-check*(1), *debhelper*(7)
