pkg_check_modules(LIBARCHIVE REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(LIBYAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(JSONC REQUIRED IMPORTED_TARGET json-c)
find_library(LIBIBERTY iberty REQUIRED)
find_path(LIBIBERTY_HEADERS libiberty/demangle.h REQUIRED)
include(libopcodes.cmake)

pgometa_layer(support USES pgo_base m Threads::Threads PRIVATE ${LIBIBERTY})
pgometa_layer(io USES pgo_support pgo_elf PRIVATE PkgConfig::LIBARCHIVE PkgConfig::COMPRESSION)
pgometa_layer(output USES pgo_support pgo_rules)
pgometa_layer(binary USES pgo_io pgo_output PRIVATE PkgConfig::LIBDW PkgConfig::COMPRESSION opcodes)

pgometa_layer(trace USES pgo_binary)
pgometa_layer(accuracy USES pgo_trace PRIVATE PkgConfig::JSONC)
pgometa_layer(samples USES pgo_binary PRIVATE PkgConfig::COMPRESSION)
pgometa_layer(remarks USES pgo_binary PRIVATE PkgConfig::LIBYAML)
pgometa_layer(discriminators USES pgo_binary)
pgometa_layer(check USES pgo_binary)
pgometa_layer(profiles USES pgo_binary pgo_profile)
pgometa_layer(flags USES pgo_io pgo_toolchain)
pgometa_layer(views USES pgo_trace)
pgometa_layer(report USES pgo_accuracy pgo_samples pgo_remarks PRIVATE PkgConfig::COMPRESSION)

pgometa_layer(cli USES pgo_check pgo_discriminators pgo_flags pgo_profiles pgo_report pgo_views
  PRIVATE ${LIBIBERTY} EXCLUDE cli/main.c)

# The report's page is compiled in, as the strings page_html, page_css and page_js.
foreach(kind html css js)
  add_custom_command(OUTPUT page_${kind}.c
    COMMAND ${CMAKE_COMMAND} -DNAME=page_${kind} -DOUTPUT=page_${kind}.c
      -DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/report/page/report.${kind}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS report/page/report.${kind} embed.cmake
    VERBATIM)
  target_sources(pgo_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_${kind}.c)
endforeach()

add_executable(pgodump cli/main.c)
target_link_libraries(pgodump PRIVATE pgo_cli)
install(TARGETS pgodump EXPORT pgometa)

foreach(program pgodump pgometa-cc pgometa-link)
  install(FILES packaging/pgodump.bash RENAME ${program}
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()

# perl and rpm look in these places whatever the architecture's library directory is.
install(PROGRAMS packaging/dh_pgometa packaging/pgometa-strip
  packaging/pgometa-wrap-compilers TYPE BIN)
install(FILES packaging/pgometa.pm
  DESTINATION ${CMAKE_INSTALL_DATADIR}/perl5/Debian/Debhelper/Sequence)
install(FILES packaging/macros.pgometa DESTINATION lib/rpm/macros.d)
