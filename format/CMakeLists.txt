pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(HASHES REQUIRED IMPORTED_TARGET libmd libxxhash)
pkg_check_modules(COMPRESSION REQUIRED IMPORTED_TARGET GLOBAL zlib libzstd)

pgometa_layer(base PRIVATE PkgConfig::HASHES)
target_include_directories(pgo_base PUBLIC ${PROJECT_SOURCE_DIR}/include)
pgometa_layer(codec USES pgo_base)
pgometa_layer(elf USES pgo_codec PRIVATE PkgConfig::LIBELF PkgConfig::COMPRESSION)
pgometa_layer(rules USES pgo_elf)
