def seeds(directory):
    return [b"\xef\xbb\xbf# comment\r\nrequire-profile usr/bin/*\r\nrequire-link-check\r\n",
            b"min-profiled-share 72.5% 'app.deb(*)'\nexclude */tests/*\nfail-on = warning",
            b"severity stale-profile=error\noverride stale-profile libz.a(*.o) see #a # why\n",
            b'override no-metadata "a b" "a reason"\nmin-profiled-share .9\n']
