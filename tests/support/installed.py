"""pgometa installed outside the checkout."""
import os

from support.programs import WORDS_INPUTS, words_optimized
from support.tools import BUILD, CLANG, run


def install(prefix, build=BUILD):
    run("cmake", "--install", build, "--prefix", prefix)
    return prefix


def library_directory(prefix):
    return next(prefix.glob("lib*/**/libpgometa.so")).parent


def environment(prefix):
    """The variables of a user who has it under `prefix`."""
    libraries = library_directory(prefix)
    return {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "CMAKE_PREFIX_PATH": prefix,
            "PKG_CONFIG_PATH": libraries / "pkgconfig", "LD_LIBRARY_PATH": libraries,
            "PERL5LIB": prefix / "share/perl5"}


def is_sanitized():
    return "PGOMETA_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()


def assert_main_job_runs(prefix, directory):
    """Links a profiled program through the plugin and through the launcher, and dumps it."""
    for linker, checker in [("bfd", "pgometa-ld.so"), ("lld", "ld.lld")]:
        flags = run(prefix / "bin/pgodump", "flags", "--link", f"--compiler={CLANG}",
                    f"--linker={linker}").stdout.split()
        assert [flag for flag in flags if f"={prefix}/" in flag and flag.endswith(checker)]
        run(CLANG, [words_optimized() / name for name in WORDS_INPUTS], flags, "-o", "app",
            cwd=directory)
        dump = run(prefix / "bin/pgodump", "-f", "-t", "app", cwd=directory).stdout
        assert "libwords.a(hash.o)" in dump and "0 errors, 0 warnings" in dump
