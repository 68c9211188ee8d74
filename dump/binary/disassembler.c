/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * libbfd only chooses the disassembler and names PLT entries. Code, symbols and relocations come
 * from our own reader, which knows CREL and need not convert a large symbol table.
 */
#include "binary/disassembler.h"

/* bfd.h insists on being part of a configured package. */
#define PACKAGE "pgometa"
#include <dis-asm.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/map.h"
#include "base/out.h"
#include "binary/code_modes.h"
#include "support/memory.h"

enum {
	MAX_TEXT = 512,
	DEFAULT_BYTES_PER_LINE = 4
};

struct disassembler {
	struct decoder decoder;
	struct pgo_object *obj;
	struct pgo_bytes image; /* what libbfd sees */
	uint8_t bare_header[sizeof(Elf64_Ehdr)];
	bfd *bfd;
	disassembler_ftype print_instruction;
	struct disassemble_info info;
	char *options;

	uint32_t section; /* that `info` has in its buffer, or 0 */
	pgo_relocations relocations;
	code_modes modes;
	asymbol *mode_symbols[2]; /* the mode in force, and the next */

	bool imports_loaded;
	PGO_VEC(struct import) imports;
	struct pgo_map imports_by_address;
	struct pgo_arena arena;

	struct reference reference;
	size_t length;
	char text[MAX_TEXT];
};

/* libbfd's error handler is global and takes no context. */
static char complaint[PGO_ERROR_MESSAGE_SIZE];
static bool listening, complained;

PGO_PRINTF(1, 0) static void note_complaint(const char *format, va_list args)
{
	if (listening && !*complaint) {
		vsnprintf(complaint, sizeof(complaint), format, args);
		complained = true;
	}
}

const char *disassembler_take_complaint(void)
{
	bool fresh = complained;

	complained = false;
	return fresh ? complaint : NULL;
}

static void *open_image(bfd *file, void *image)
{
	(void)file;
	return image;
}

static file_ptr read_image(bfd *file, void *stream, void *to, file_ptr size, file_ptr offset)
{
	const struct pgo_bytes *image = stream;

	(void)file;
	if (offset < 0 || (uint64_t)offset >= image->size)
		return 0;
	size = PGO_MIN(size, (file_ptr)image->size - offset);
	memcpy(to, image->data + offset, (size_t)size);
	return size;
}

static int stat_image(bfd *file, void *stream, struct stat *ret)
{
	(void)file;
	*ret = (struct stat){ .st_size = (off_t)((const struct pgo_bytes *)stream)->size };
	return 0;
}

/* Here binutils 2.40 ignores the error handler, and prints a damaged file's names unescaped. */
static bool check_format_quietly(bfd *file)
{
	int saved = dup(STDERR_FILENO), null = open("/dev/null", O_WRONLY | O_CLOEXEC);
	bool muted = saved >= 0 && null >= 0 && dup2(null, STDERR_FILENO) >= 0;
	bool known = bfd_check_format(file, bfd_object);

	if (muted)
		dup2(saved, STDERR_FILENO);
	if (saved >= 0)
		close(saved);
	if (null >= 0)
		close(null);
	return known;
}

static bool choose_disassembler(struct disassembler *d, struct pgo_bytes image)
{
	d->image = image;
	/* Without a target's name, libbfd would take one from $GNUTARGET. */
	d->bfd = must_have(bfd_openr_iovec("", "default", open_image, &d->image, read_image, NULL,
					   stat_image));
	if (check_format_quietly(d->bfd))
		d->print_instruction = disassembler(bfd_get_arch(d->bfd), bfd_big_endian(d->bfd),
						    bfd_get_mach(d->bfd), d->bfd);
	if (d->print_instruction)
		return true;
	bfd_close(d->bfd);
	return false;
}

/* A section type that is newer than libbfd, such as CREL, makes it disown the whole file. */
static struct pgo_bytes header_without_sections(struct disassembler *d)
{
	bool wide = d->obj->target.address_size == sizeof(Elf64_Addr);
	size_t start = wide ? offsetof(Elf64_Ehdr, e_phoff) : offsetof(Elf32_Ehdr, e_phoff);
	size_t flags = wide ? offsetof(Elf64_Ehdr, e_flags) : offsetof(Elf32_Ehdr, e_flags);

	memcpy(d->bare_header, d->obj->image.data, start);
	memcpy(d->bare_header + flags, d->obj->image.data + flags, sizeof(Elf64_Word));
	/* Only an executable may lack sections. */
	d->bare_header[offsetof(Elf64_Ehdr, e_type) + d->obj->target.big_endian] = ET_EXEC;
	return (struct pgo_bytes){ d->bare_header, sizeof(d->bare_header) };
}

/* Elsewhere, the sections hold PLT entries, or attributes that choose the instruction set. */
static bool header_is_enough(const struct pgo_object *obj)
{
	uint16_t machine = obj->target.machine;

	return pgo_object_is_relocatable(obj) &&
	       (machine == EM_X86_64 || machine == EM_386 || machine == EM_AARCH64);
}

static int append(struct disassembler *d, const char *text, size_t length)
{
	length = PGO_MIN(length, sizeof(d->text) - 1 - d->length);
	memcpy(d->text + d->length, text, length);
	d->length += length;
	return (int)length;
}

/* An instruction comes in many small pieces, few of which need printf. */
PGO_PRINTF(2, 0)
static int append_formatted(struct disassembler *d, const char *format, va_list args)
{
	char piece[MAX_TEXT];
	const char *text = format;

	if (strcmp(format, "%s") == 0) {
		text = va_arg(args, const char *);
	} else if (strcmp(format, "%.*s") == 0) {
		size_t limit = (size_t)va_arg(args, int);

		text = va_arg(args, const char *);
		return append(d, text, strnlen(text, limit));
	} else if (strchr(format, '%')) {
		vsnprintf(piece, sizeof(piece), format, args);
		text = piece;
	}
	return append(d, text, strlen(text));
}

PGO_PRINTF(2, 3) static int print_plain(void *d, const char *format, ...)
{
	va_list args;

	va_start(args, format);

	int length = append_formatted(d, format, args);

	va_end(args);
	return length;
}

#ifdef HAVE_STYLED_DISASSEMBLY
PGO_PRINTF(3, 4)
static int print_styled(void *d, enum disassembler_style style, const char *format, ...)
{
	va_list args;

	(void)style;
	va_start(args, format);

	int length = append_formatted(d, format, args);

	va_end(args);
	return length;
}
#endif

static void print_address(bfd_vma address, struct disassemble_info *info)
{
	struct disassembler *d = info->stream;

	if (d->obj->target.address_size == sizeof(uint32_t))
		address &= UINT32_MAX;
	if (d->reference.present)
		print_plain(d, "%llx", (unsigned long long)address);
	else
		d->reference = (struct reference){ .present = true,
						   .address = address,
						   .text_offset = d->length,
						   .shown = address };
}

static void add_import(struct disassembler *d, uint64_t address, const char *name,
		       const char *suffix)
{
	struct import import = { must_have(pgo_arena_text(&d->arena, name, strcspn(name, "@"))),
				 suffix };

	must_have(pgo_map_insert(&d->imports_by_address, address, 0, d->imports.count));
	vec_push(&d->imports, import);
}

static void load_stubs(struct disassembler *d, asymbol **symbols, long symbol_count)
{
	asymbol *stubs = NULL;
	long count = bfd_get_synthetic_symtab(d->bfd, 0, NULL, symbol_count, symbols, &stubs);

	for (long i = 0; i < count; i++)
		if (pgo_ends_with(stubs[i].name, "@plt"))
			add_import(d, bfd_asymbol_value(&stubs[i]), stubs[i].name, "@plt");
	free(stubs);
}

static const char *version_suffix(struct disassembler *d, asymbol *symbol)
{
	bool hidden = false;
	const char *version = bfd_get_symbol_version_string(d->bfd, symbol, true, &hidden);

	if (!version || !*version)
		return "";
	hidden |= bfd_is_und_section(symbol->section);
	return must_have(pgo_arena_printf(&d->arena, "%s%s", hidden ? "@" : "@@", version));
}

static void load_slots(struct disassembler *d, asymbol **symbols)
{
	long size = bfd_get_dynamic_reloc_upper_bound(d->bfd);
	arelent **slots = memory_array(size > 0 ? (size_t)size : 0, 1);
	long count = size > 0 ? bfd_canonicalize_dynamic_reloc(d->bfd, slots, symbols) : 0;

	for (long i = 0; i < count; i++) {
		asymbol *symbol = slots[i]->sym_ptr_ptr ? *slots[i]->sym_ptr_ptr : NULL;

		if (symbol && !(symbol->flags & BSF_SECTION_SYM))
			add_import(d, slots[i]->address, symbol->name, version_suffix(d, symbol));
	}
	free((void *)slots);
}

static void load_imports(struct disassembler *d)
{
	long size = bfd_get_dynamic_symtab_upper_bound(d->bfd);
	asymbol **symbols = memory_array(size > 0 ? (size_t)size : 0, 1);
	long count = size > 0 ? bfd_canonicalize_dynamic_symtab(d->bfd, symbols) : 0;

	if (count > 0) {
		load_stubs(d, symbols, count);
		load_slots(d, symbols);
	}
	free((void *)symbols);
	d->imports_loaded = true;
}

/* Loading imports converts every dynamic relocation, so it waits until one is needed. */
static struct import import_at(struct decoder *decoder, uint64_t address)
{
	struct disassembler *d = (struct disassembler *)decoder;
	const char *section = d->obj->sections[pgo_section_at(d->obj, address)].name;

	if (!strstr(section, "plt") && !pgo_starts_with(section, ".got"))
		return (struct import){ 0 };
	if (!d->imports_loaded)
		load_imports(d);

	const uint64_t *number = pgo_map_find(&d->imports_by_address, address, 0);

	return number ? d->imports.items[*number] : (struct import){ 0 };
}

static void enter_section(struct disassembler *d, uint32_t section)
{
	bool relocatable = pgo_object_is_relocatable(d->obj);
	struct pgo_bytes code = { 0 };
	struct pgo_error err;

	d->section = section;
	if (section &&
	    (!pgo_section_data(d->obj, section, &code, &err) ||
	     (relocatable && !pgo_relocations_read(d->obj, section, &d->relocations, &err))) &&
	    !d->decoder.error.fault)
		d->decoder.error = err;
	d->info.buffer = (bfd_byte *)code.data;
	d->info.buffer_length = code.size;
	d->info.buffer_vma = relocatable ? 0 : d->obj->sections[section].address;
	/* RISC-V measures data by the section's end, and aborts if it is not there. */
	d->info.section->vma = d->info.buffer_vma;
	d->info.section->size = code.size;
}

static bool find_code(struct disassembler *d, uint32_t section, uint64_t address)
{
	if (!pgo_object_is_relocatable(d->obj))
		section = address - d->info.buffer_vma < d->info.buffer_length
				  ? d->section
				  : pgo_code_section_at(d->obj, address);
	if (section != d->section)
		enter_section(d, section < d->obj->section_count ? section : 0);
	return address - d->info.buffer_vma < d->info.buffer_length;
}

/* libopcodes searches its symbol table for the mode, so it is given only the answer. */
static void show_modes(struct disassembler *d, uint64_t address)
{
	const struct code_mode *first;
	size_t count = code_modes_from(&d->modes, d->section, address, &first);

	for (size_t i = 0; i < count; i++) {
		d->mode_symbols[i]->name = first[i].name;
		d->mode_symbols[i]->value = first[i].address - d->info.buffer_vma;
	}
	d->info.symtab_size = (int)count;
	d->info.symtab_pos = 0;
}

static enum instruction_kind reported_kind(const struct disassemble_info *info)
{
	if (!info->insn_info_valid)
		return INSTRUCTION_OTHER;
	if (info->insn_type == dis_jsr || info->insn_type == dis_condjsr)
		return INSTRUCTION_CALL;
	return info->insn_type == dis_branch || info->insn_type == dis_condbranch
		       ? INSTRUCTION_JUMP
		       : INSTRUCTION_OTHER;
}

static void resolve_reference(struct disassembler *d, struct instruction *instruction)
{
	struct reference *reference = &instruction->reference;

	if (!pgo_object_is_relocatable(d->obj)) {
		reference->import = import_at(&d->decoder, reference->address);
		return;
	}
	reference->section = d->section;

	const struct pgo_relocation *relocation =
		instruction_relocate(instruction, d->obj, &d->relocations);

	/* On these machines objdump adds the symbol's value, but not an explicit addend. */
	if (relocation && d->info.disassembler_needs_relocs)
		reference->shown = reference->address - (uint64_t)relocation->addend;
}

static bool decode(struct decoder *decoder, uint32_t section, uint64_t address,
		   struct instruction *ret)
{
	struct disassembler *d = (struct disassembler *)decoder;
	struct disassemble_info *info = &d->info;

	if (!find_code(d, section, address))
		return false;
	if (d->modes.count)
		show_modes(d, address);
	d->length = 0;
	d->reference = (struct reference){ 0 };
	info->bytes_per_line = info->bytes_per_chunk = 0;
	info->insn_info_valid = 0;
	listening = true;

	int size = d->print_instruction(address, info);
	size_t offset = (size_t)(address - info->buffer_vma);

	listening = false;
	if (size <= 0) {
		d->length = 0;
		d->reference.present = false;
		size = 1;
		print_plain(d, "(bad)");
	}
	d->text[d->length] = '\0';
	*ret = (struct instruction){
		.address = address,
		.bytes = { info->buffer + offset,
			   PGO_MIN((size_t)size, info->buffer_length - offset) },
		.text = d->text,
		.kind = reported_kind(info),
		.reference = d->reference,
		.bytes_per_line =
			info->bytes_per_line > 0 ? info->bytes_per_line : DEFAULT_BYTES_PER_LINE,
		.bytes_per_chunk = PGO_MAX(info->bytes_per_chunk, 1),
		.little_endian_chunks = info->display_endian == BFD_ENDIAN_LITTLE,
	};
	instruction_classify(ret, d->obj->target.machine);
	if (ret->reference.present)
		resolve_reference(d, ret);
	return true;
}

static void set_up(struct disassembler *d, const char *options)
{
	struct disassemble_info *info = &d->info;

#ifdef HAVE_STYLED_DISASSEMBLY
	init_disassemble_info(info, d, print_plain, print_styled);
#else
	init_disassemble_info(info, d, print_plain);
#endif
	d->options = options ? memory_printf("%s", options) : NULL;
	if (d->options)
		info->disassembler_options = remove_whitespace_and_extra_commas(d->options);
	info->print_address_func = print_address;
	info->flavour = bfd_get_flavour(d->bfd);
	info->arch = bfd_get_arch(d->bfd);
	info->mach = bfd_get_mach(d->bfd);
	info->endian = bfd_big_endian(d->bfd) ? BFD_ENDIAN_BIG : BFD_ENDIAN_LITTLE;
	info->endian_code = info->display_endian = info->endian;
	info->section = must_have(bfd_make_section_anyway_with_flags(d->bfd, "code", SEC_CODE));
	for (size_t i = 0; i < PGO_LENGTH(d->mode_symbols); i++) {
		d->mode_symbols[i] = must_have(bfd_make_empty_symbol(d->bfd));
		d->mode_symbols[i]->name = "";
		d->mode_symbols[i]->section = info->section;
	}
	info->symtab = d->mode_symbols;
	listening = true;
	disassemble_init_for_target(info);
	listening = false;
}

struct decoder *disassembler_open(struct pgo_object *obj, const char *options,
				  struct pgo_error *err)
{
	struct disassembler *d = memory_array(1, sizeof(*d));

	d->decoder = (struct decoder){ decode, import_at };
	d->obj = obj;
	bfd_init();
	bfd_set_error_handler(note_complaint);
	if ((header_is_enough(obj) || !choose_disassembler(d, obj->image)) &&
	    !choose_disassembler(d, header_without_sections(d))) {
		pgo_error_set(err, PGO_E_FORMAT,
			      "cannot disassemble: this libopcodes lacks ELF machine %u; build "
			      "pgodump with binutils for all targets",
			      obj->target.machine);
		free(d);
		return NULL;
	}
	set_up(d, options);
	if (code_modes_load(obj, &d->modes, err))
		return &d->decoder;
	disassembler_destroy(&d->decoder);
	return NULL;
}

void disassembler_destroy(struct decoder *decoder)
{
	struct disassembler *d = (struct disassembler *)decoder;

	if (!d)
		return;
	disassemble_free_target(&d->info);
	bfd_close(d->bfd);
	free(d->options);
	pgo_vec_deinit(&d->relocations);
	pgo_vec_deinit(&d->modes);
	pgo_vec_deinit(&d->imports);
	pgo_map_deinit(&d->imports_by_address);
	pgo_arena_deinit(&d->arena);
	free(d);
}
