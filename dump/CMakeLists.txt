pkg_check_modules(LIBARCHIVE REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(LIBYAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(JSONC REQUIRED IMPORTED_TARGET json-c)
find_library(LIBIBERTY iberty REQUIRED)
include(libopcodes.cmake)

pgometa_layer(support USES pgo_base m Threads::Threads PRIVATE ${LIBIBERTY})
pgometa_layer(model USES pgo_support pgo_rules)
pgometa_layer(input USES pgo_model
  PRIVATE PkgConfig::LIBARCHIVE PkgConfig::LIBDW PkgConfig::LIBYAML PkgConfig::JSONC
    PkgConfig::COMPRESSION opcodes)
pgometa_layer(analysis USES pgo_model)
pgometa_layer(render USES pgo_analysis)
pgometa_layer(cli USES pgo_input pgo_render PRIVATE ${LIBIBERTY} EXCLUDE cli/main.c)

add_executable(pgodump cli/main.c)
target_link_libraries(pgodump PRIVATE pgo_cli)
install(TARGETS pgodump)
