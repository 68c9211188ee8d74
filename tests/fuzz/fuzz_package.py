import os

from support.programs import words_optimized
from support.shipping import deb_of, make_tree, rpm_of, split_debug, tar_bytes
from support.tools import run


def seeds(directory):
    words = words_optimized()
    small = make_tree(directory / "small", {"usr/lib/hash.o": words / "hash.o"})
    os.link(small / "usr/lib/hash.o", small / "usr/lib/twin.o")
    deb_of(small, directory / "none.deb", "none")
    deb_of(small, directory / "xz.deb")
    rpm_of(small, directory / "none.rpm", "w.ufdio")
    rpm_of(small, directory / "zstd.rpm")
    split = make_tree(directory / "split", {})
    split_debug(words / "app", split / "app", split / "app.debug")
    run("tar", "--sparse", "-cf", "split.tar", "split", cwd=directory)
    run("cmake", "-E", "tar", "cf", "small.zip", "--format=zip", "small", cwd=directory)
    run("cmake", "-E", "tar", "cf", "small.7z", "--format=7zip", "small", cwd=directory)
    return [*directory.glob("*.*"), words / "libwords.a",
            tar_bytes({"usr/libwords.a": words / "libwords.a", "a.tgz": tar_bytes({}, "gz")})]
