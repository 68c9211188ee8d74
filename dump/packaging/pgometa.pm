# SPDX-License-Identifier: GPL-3.0-or-later
# The debhelper add-on behind "dh --with pgometa" and "Build-Depends: dh-sequence-pgometa".
use strict;
use warnings;
use Debian::Debhelper::Dh_Lib;

insert_after('dh_strip', 'dh_pgometa');

1;
