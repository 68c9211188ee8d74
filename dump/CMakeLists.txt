pkg_check_modules(LIBARCHIVE REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(LIBYAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(JSONC REQUIRED IMPORTED_TARGET json-c)
find_library(LIBIBERTY iberty REQUIRED)
find_path(LIBIBERTY_HEADERS libiberty/demangle.h REQUIRED)
include(libopcodes.cmake)

pgometa_layer(support USES pgo_base m Threads::Threads PRIVATE ${LIBIBERTY})
pgometa_layer(model USES pgo_support pgo_rules)
pgometa_layer(input USES pgo_model
  PRIVATE PkgConfig::LIBARCHIVE PkgConfig::LIBDW PkgConfig::LIBYAML PkgConfig::JSONC
    PkgConfig::COMPRESSION opcodes)
pgometa_layer(analysis USES pgo_model)
pgometa_layer(render USES pgo_analysis)
pgometa_layer(cli USES pgo_input pgo_render PRIVATE ${LIBIBERTY} EXCLUDE cli/main.c)

# The report's page is compiled in, as the strings page_html, page_css and page_js.
foreach(kind html css js)
  add_custom_command(OUTPUT page_${kind}.c
    COMMAND ${CMAKE_COMMAND} -DNAME=page_${kind} -DOUTPUT=page_${kind}.c
      -DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/render/page/report.${kind}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS render/page/report.${kind} embed.cmake
    VERBATIM)
  target_sources(pgo_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_${kind}.c)
endforeach()

add_executable(pgodump cli/main.c)
target_link_libraries(pgodump PRIVATE pgo_cli)
install(TARGETS pgodump EXPORT pgometa)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(cli/cmd_flags.c PROPERTIES
  COMPILE_DEFINITIONS PGOMETA_BIN_TO_LIB="${bin_to_lib}")

foreach(program pgodump pgometa-link)
  install(FILES packaging/pgodump.bash RENAME ${program}
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()

# perl and rpm look in these places whatever the architecture's library directory is.
install(PROGRAMS packaging/dh_pgometa packaging/pgometa-strip TYPE BIN)
install(FILES packaging/pgometa.pm
  DESTINATION ${CMAKE_INSTALL_DATADIR}/perl5/Debian/Debhelper/Sequence)
install(FILES packaging/macros.pgometa DESTINATION lib/rpm/macros.d)
