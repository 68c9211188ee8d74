# `cpack` in the build directory makes a Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pgometa project")
set(CPACK_PACKAGE_VENDOR pgometa)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_PROVIDES dh-sequence-pgometa)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "binutils, clang, debhelper, graphviz, valgrind")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A compiler wrapper, a linker plugin and a link wrapper check that clang, GCC
and rustc applied their profile. pgodump shows the result, gates packages on it
and scores it against traces. libpgometa reads it from C.")
include(CPack)
