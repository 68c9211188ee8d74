/* Places the sections that pgometa-cc adds, for a link that wants no orphans. */
SECTIONS
{
	.llvm_bb_addr_map 0 : { *(.llvm_bb_addr_map) }
	.pgometa.gcc 0 : { *(.pgometa.gcc) }
}
