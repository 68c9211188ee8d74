pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(HASHES REQUIRED IMPORTED_TARGET libmd libxxhash)
pkg_check_modules(COMPRESSION REQUIRED IMPORTED_TARGET GLOBAL zlib libzstd)

pgometa_layer(base USES Threads::Threads PRIVATE PkgConfig::HASHES)
target_include_directories(pgo_base PUBLIC ${PROJECT_SOURCE_DIR}/include)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(base/installed.c PROPERTIES
  COMPILE_DEFINITIONS PGOMETA_BIN_TO_LIB="${bin_to_lib}")
pgometa_layer(codec USES pgo_base)
pgometa_layer(toolchain USES pgo_base)
pgometa_layer(profile USES pgo_base)
pgometa_layer(elf USES pgo_codec PkgConfig::LIBELF PRIVATE PkgConfig::COMPRESSION)
pgometa_layer(producers USES pgo_elf pgo_profile)
pgometa_layer(rules USES pgo_producers pgo_toolchain_headers)

# The tools link the layers statically; the shared library is for other programs.
add_library(pgometa SHARED $<TARGET_OBJECTS:pgo_base> $<TARGET_OBJECTS:pgo_codec>
  $<TARGET_OBJECTS:pgo_profile>
  $<TARGET_OBJECTS:pgo_elf> $<TARGET_OBJECTS:pgo_producers> $<TARGET_OBJECTS:pgo_rules>)
target_include_directories(pgometa INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(pgometa PRIVATE pgo_rules)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/libpgometa.map)
target_link_options(pgometa PRIVATE LINKER:--version-script=${exports} LINKER:--gc-sections)
set_target_properties(pgometa PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
  LINK_DEPENDS ${exports})
install(TARGETS pgometa EXPORT pgometa)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/pgometa TYPE INCLUDE)

# Every path in pgometa.pc is relative to the file, so that an installation can be moved.
file(RELATIVE_PATH PKGCONFIG_TO_PREFIX ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" PKGCONFIG_TO_PREFIX ${PKGCONFIG_TO_PREFIX})
foreach(dir BINDIR INCLUDEDIR LIBDIR)
  file(RELATIVE_PATH PREFIX_TO_${dir} ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_${dir}})
endforeach()
configure_file(pgometa.pc.in pgometa.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pgometa.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
configure_file(pgometa-pc-spaces.cmake.in pgometa-pc-spaces.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/pgometa-pc-spaces.cmake)
