/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The flags that make LLVM write a block map with counts. */
#ifndef PGOMETA_TOOLCHAIN_MAP_FLAGS_H
#define PGOMETA_TOOLCHAIN_MAP_FLAGS_H

/* The first LLVM release, of those that we test, that writes the counts. */
#define MAP_FLAGS_FIRST_LLVM 19

/* The map: for clang, for lld's LTO, and as an option of LLVM itself, for rustc and LLVMgold. */
#define MAP_FLAGS_CLANG "-fbasic-block-address-map"
#define MAP_FLAGS_LLD "--lto-basic-block-address-map"
#define MAP_FLAGS_BACKEND "-basic-block-address-map"

/* The section that they give. */
#define MAP_SECTION_NAME ".llvm_bb_addr_map"

/* The counts, as an option of LLVM. The shorter "all" is unknown to LLVM 19. */
#define MAP_FLAGS_COUNTS "-pgo-analysis-map=func-entry-count,bb-freq,br-prob"

#endif
