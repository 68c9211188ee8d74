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
