# SPDX-License-Identifier: GPL-3.0-or-later
# The debhelper add-on behind "dh --with pgometa" and "Build-Depends: dh-sequence-pgometa".
use strict;
use warnings;
use Cwd qw(getcwd);
use Debian::Debhelper::Dh_Lib;

# Every command and override target that dh runs inherits its PATH. dh_clean removes the links.
sub wrap_compilers {
	my $links = getcwd() . '/debian/.debhelper/pgometa-cc';

	return if $dh{NO_ACT} or (-d $links and index($ENV{PATH}, "$links:") == 0);
	doit('pgometa-wrap-compilers', $links);
	$ENV{PATH} = "$links:$ENV{PATH}";
	return;
}

wrap_compilers() unless $ENV{DH_PGOMETA_CHECK_ONLY} or get_buildoption('noopt');
insert_after('dh_strip', 'dh_pgometa');

1;
