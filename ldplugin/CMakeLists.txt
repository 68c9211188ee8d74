pgometa_layer(merge USES pgo_rules Threads::Threads)
pgometa_layer(plugin USES pgo_merge EXCLUDE plugin/onload.c)

# ld.bfd unloads a plugin before it exits, and ours does its work in an exit handler: nodelete.
add_library(pgometa-ld MODULE plugin/onload.c)
target_link_libraries(pgometa-ld PRIVATE pgo_plugin)
target_link_options(pgometa-ld PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL
  LINKER:--gc-sections $<$<NOT:$<BOOL:${PGOMETA_SANITIZE}>>:LINKER:--no-undefined>)
set_target_properties(pgometa-ld PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pgometa)
install(TARGETS pgometa-ld LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/pgometa)

pgometa_layer(launcher USES pgo_merge EXCLUDE launcher/main.c)
add_executable(pgometa-link launcher/main.c)
target_link_libraries(pgometa-link PRIVATE pgo_launcher)
install(TARGETS pgometa-link EXPORT pgometa)

include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/pgometa)
configure_package_config_file(launcher/pgometa-config.cmake.in pgometa-config.cmake
  INSTALL_DESTINATION ${package} PATH_VARS CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(pgometa-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES launcher/pgometa-check.cmake ${CMAKE_CURRENT_BINARY_DIR}/pgometa-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/pgometa-config-version.cmake DESTINATION ${package})
install(EXPORT pgometa NAMESPACE pgometa:: FILE pgometa-targets.cmake DESTINATION ${package})
