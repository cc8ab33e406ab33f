// Writing tables.h and tables.c.
#include <inttypes.h>

#include "scan.h"

// Writes tables.h: the numbers of the registers, classes, views, instructions and features, and the
// declarations of what the other two generated files define.
void write_header(Generator *generator, Buffer *out) {
    const char *target = generator->target;
    const char *guard = capitals(generator, format(generator, "iselc_%s_tables_h", target));
    buffer_format(out, "#ifndef %s\n#define %s\n\n#include \"target/tables.h\"\n\nenum {\n", guard,
                  guard);
    for (unsigned i = 1; i < generator->registers.count; i++)
        buffer_format(out, "    REG_%s = %u,\n",
                      capitals(generator, generator->registers.items[i].name), i);
    for (unsigned i = 0; i < generator->classes.count; i++)
        buffer_format(out, "    CLASS_%s = %u,\n",
                      capitals(generator, generator->classes.items[i].name), i);
    buffer_string(out, "    VIEW_DEFAULT = 0,\n");
    for (unsigned i = 1; generator->view_letters[i]; i++)
        buffer_format(out, "    VIEW_%s = %u,\n",
                      capitals(generator, format(generator, "%c", generator->view_letters[i])), i);
    for (unsigned i = 0; i < generator->instructions.count; i++)
        if (!generator->instructions.items[i].is_anonymous)
            buffer_format(out, "    I_%s = FIRST_TARGET_OPCODE + %u,\n",
                          generator->instructions.items[i].name, i);
    buffer_string(out, "};\n\n");
    array_for_each (feature, &generator->features)
        if (feature->bit)
            buffer_format(out, "#define FEATURE_%s ((FeatureSet)1 << %u)\n",
                          capitals(generator, feature->name), trailing_zeros(feature->bit));
    buffer_format(out, "\nextern const TargetTables %s_tables;\n", target);
    if (generator->cores.count)
        buffer_format(out, "extern const struct Timing %s_timing;\n", target);
    array_for_each (set, &generator->sets)
        buffer_format(out, "extern const UnitSet %s_%s;\n", target, set->name);
    buffer_format(out, "\nconst char *%s_matcher_select(Selector *selector, NodeId node);\n",
                  target);
    buffer_format(out,
                  "bool %s_matcher_supports(Opcode opcode, ValueType type, ValueType operand,\n"
                  "                         FeatureSet features);\n",
                  target);
    array_for_each (set, &generator->rule_sets)
        buffer_format(out, "MachineOperand %s_match_%s(Selector *selector, NodeId node);\n", target,
                      *set);
    array_for_each (lowering, &generator->lowerings)
        if (text_starts_with(text_from(*lowering), target))
            buffer_format(out, "IntrinsicLowering %s;\n", *lowering);
    write_tag_functions(generator, out);
    buffer_string(out, "\n#endif\n");
}

// ---- Registers ----

static const char *units_in_c(Generator *generator, UnitSet units) {
    return format(generator, "{{0x%" PRIx64 "U, 0x%" PRIx64 "U}}", units.words[0], units.words[1]);
}

static void write_register(Generator *generator, Buffer *out, const RegisterEntry *entry,
                           bool is_alternate) {
    buffer_format(out, "    {%s, {", units_in_c(generator, entry->units));
    unsigned unit_count = 0;
    for_each_unit (unit, entry->units) {
        buffer_format(out, "%u, ", unit);
        unit_count++;
    }
    buffer_format(out, "%s}, %u, %u, \"%s\", {", unit_count ? "" : "0", unit_count,
                  entry->dwarf_number, entry->name);
    for (unsigned view = 0; generator->view_letters[view]; view++) {
        Text text = text_from(register_spelling(generator, entry, view, is_alternate));
        buffer_format(out, "{%s, %u}, ", quoted(generator, text), text.length);
    }
    buffer_string(out, "}},\n");
}

static void write_class(Generator *generator, Buffer *out, const ClassEntry *entry) {
    buffer_format(out, "    {\"%s\", %s, (const Register[]){", entry->name,
                  units_in_c(generator, entry->units));
    array_for_each (reg, &entry->order)
        buffer_format(out, "%u, ", *reg);
    uint32_t subclasses = 0;
    for (unsigned i = 0; i < generator->classes.count; i++)
        subclasses |= (uint32_t)class_includes(entry, &generator->classes.items[i]) << i;
    buffer_format(out, "NO_REGISTER}, %u, %u, 0x%xU, {", entry->order.count, entry->spill_size,
                  subclasses);
    array_for_each (reg, &entry->order)
        for_each_unit (unit, generator->registers.items[*reg].units)
            buffer_format(out, "[%u] = %u, ", unit, *reg);
    buffer_format(out, "%s}, 0x%" PRIx64 "U, %d},\n", entry->order.count ? "" : "0", entry->needs,
                  entry->is_scalable);
}

// ---- Instructions ----

static const char common_instructions[] =
    "#define DEFINED {ROLE_DEFINES, 0, NO_CLASS}\n"
    "#define USED {ROLE_USE, 0, NO_CLASS}\n"
    "#define COMMON(NAME, flags, results, count, ...) [MACHINE_##NAME] = {.name = #NAME, \\\n"
    "    .properties = (flags), .definition_count = (results), .operand_count = (count), \\\n"
    "    .operands = (const OperandInfo[]){__VA_ARGS__}}\n"
    "    COMMON(DELETED, 0, 0, 0, USED),\n"
    "    COMMON(COPY, 0, 1, 2, DEFINED, USED),\n"
    "    COMMON(UNDEFINED, PROPERTY_REMATERIALIZABLE | PROPERTY_CHEAP, 1, 1, DEFINED),\n"
    "    COMMON(INCOMING, PROPERTY_EFFECTS, 0, 0, USED),\n"
    "    COMMON(JUMP, PROPERTY_TERMINATOR, 0, 0, USED),\n"
    "    COMMON(UNREACHABLE, PROPERTY_TERMINATOR, 0, 0, USED),\n"
    "    COMMON(BARRIER, PROPERTY_EFFECTS, 0, 0, USED),\n"
    "    COMMON(INLINE_ASM, PROPERTY_EFFECTS | PROPERTY_SETS_FLAGS, 0, 0, USED),\n"
    "    COMMON(UNWIND, PROPERTY_EFFECTS, 0, 3, USED, USED, USED),\n"
    "    COMMON(LABEL, PROPERTY_EFFECTS, 0, 1, USED),\n"
    "    COMMON(STACK_MAP, PROPERTY_EFFECTS, 0, 0, USED),\n";

static bool is_plain(const InstructionEntry *instruction) {
    array_for_each (operand, &instruction->operands)
        if (operand->info.role &
            ~(operand == instruction->operands.items ? ROLE_DEFINES | ROLE_TIED : ROLE_TIED))
            return false;
    return !units_overlap(instruction->clobbers, instruction->clobbers);
}

static bool has_mnemonic(const InstructionEntry *instruction) {
    return text_starts_with(instruction->text, "\t") && !text_starts_with(instruction->text, "\t.");
}

// Cuts the text into TextPieces, and returns how many there are.
static unsigned write_text(Generator *generator, Buffer *out, Text text) {
    const uint32_t room = sizeof((TextPiece){0}.bytes);
    const char *at = text.bytes, *end = at + text.length;
    unsigned count = 0;
    for (Sequel sequel = SEQUEL_MORE_BYTES; sequel != SEQUEL_NOTHING; count++) {
        Text bytes = {at, 0};
        while (at != end && *at != SEQUEL_OPERAND && *at != SEQUEL_PRINTER && bytes.length < room)
            bytes.length = (uint32_t)(++at - bytes.bytes);
        bool refers = at != end && (*at == SEQUEL_OPERAND || *at == SEQUEL_PRINTER);
        sequel = refers ? (Sequel)*at : at == end ? SEQUEL_NOTHING : SEQUEL_MORE_BYTES;
        buffer_format(out, "{%s, %u, %u, %u, %u}, ", quoted(generator, bytes), bytes.length, sequel,
                      refers ? (uint8_t)at[1] : 0, refers ? (uint8_t)at[2] : 0);
        at += refers ? 3 : 0;
    }
    return count;
}

// Writes the initialiser of one InstructionInfo.
static void write_instruction(Generator *generator, Buffer *out,
                              const InstructionEntry *instruction) {
    buffer_format(out,
                  "    {.name = \"%s\", .properties = 0x%x, .size = %u, .reach = %u,\n"
                  "        .definition_count = %u, .operand_count = %u,\n",
                  instruction->name, instruction->properties, instruction->size, instruction->reach,
                  instruction->definition_count, instruction->operands.count);
    if (instruction->steps) {
        buffer_format(out, "        .is_pseudo = true, .expand = expand_%s,\n", instruction->name);
    } else {
        buffer_string(out, "        .text = (const TextPiece[]){");
        write_text(generator, out, instruction->text);
        buffer_string(out, "},\n");
    }
    if (instruction->has_several_steps)
        buffer_string(out, "        .has_several_steps = true,\n");
    if (!instruction->steps && !has_mnemonic(instruction))
        buffer_string(out, "        .lacks_mnemonic = true,\n");
    if (is_plain(instruction))
        buffer_string(out, "        .is_plain = true,\n");
    if (instruction->form_count)
        buffer_format(out, "        .form_count = %u,\n", instruction->form_count);
    if (instruction->memory_form)
        buffer_format(out, "        .foldable_operand = %u, .memory_form = I_%s,\n",
                      instruction->foldable_operand, instruction->memory_form);
    if (units_overlap(instruction->clobbers, instruction->clobbers))
        buffer_format(out, "        .clobbers = &(const UnitSet)%s,\n",
                      units_in_c(generator, instruction->clobbers));
    if (instruction->operands.count) {
        buffer_string(out, "        .operands = (const OperandInfo[]){");
        array_for_each (operand, &instruction->operands)
            buffer_format(out, "{0x%x, %u, %u}, ", operand->info.role, operand->info.constraint,
                          operand->info.class_id);
        buffer_string(out, "},\n");
    }
    buffer_string(out, "    },\n");
}

static void write_alternate_syntax(Generator *generator, Buffer *out) {
    buffer_string(out, "static const RegisterInfo alternate_registers[] = {\n");
    array_for_each (entry, &generator->registers)
        write_register(generator, out, entry, true);
    buffer_string(out, "};\n\nstatic const TextPiece alternate_pieces[] = {\n    {.length = 0},\n");
    Buffer starts = {.arena = generator->arena};
    unsigned piece_count = 1;
    array_for_each (instruction, &generator->instructions) {
        buffer_format(&starts, " %u,", instruction->steps ? 0 : piece_count);
        if (instruction->steps)
            continue;
        buffer_string(out, "    ");
        piece_count += write_text(generator, out, instruction->alternate_text);
        buffer_format(out, "// %s\n", instruction->name);
    }
    buffer_format(out,
                  "};\n\nstatic const AlternateSyntax alternate_syntax = {\n"
                  "    .registers = alternate_registers, .pieces = alternate_pieces,\n"
                  "    .first_pieces = (const uint32_t[]){[FIRST_TARGET_OPCODE - 1] = 0,%s},\n"
                  "    .accepts = %s, .is_intel = %d,\n};\n\n",
                  buffer_terminated(&starts),
                  generator->syntax.accepts ? generator->syntax.accepts : "NULL",
                  generator->syntax.kind == INTEL_SYNTAX);
}

// ---- The whole. Lists that may be empty end with a spare item, since C has no empty arrays. ----

// Writes the TargetTables, through which lib/ reaches all the arrays before it.
static void write_summary(const Generator *generator, Buffer *out) {
    const char *target = generator->target;
    uint32_t least_reach = UINT32_MAX;
    array_for_each (instruction, &generator->instructions)
        least_reach = instruction->reach ? MIN(least_reach, instruction->reach) : least_reach;
    buffer_format(out,
                  "const TargetTables %s_tables = {\n"
                  "    .registers = all_registers, .classes = all_classes,\n"
                  "    .instructions = all_instructions, .printers = all_printers,\n"
                  "    .features = all_features, .cpus = all_cpus, .types = all_types,\n"
                  "    .feature_lists = all_feature_lists, .reasons = all_reasons,\n"
                  "    .directives = all_directives,\n"
                  "    .optional_registers = all_optional_registers,\n"
                  "    .view_letters = \"%s\",\n"
                  "    .register_count = %u, .unit_count = %u, .class_count = %u,\n"
                  "    .instruction_count = COUNT_OF(all_instructions),\n"
                  "    .feature_count = %u, .cpu_count = %u, .type_count = %u,\n"
                  "    .intrinsics = all_intrinsics, .intrinsic_count = %u,\n"
                  "    .form_feature = 0x%" PRIx64 "U, .least_reach = %uU,\n"
                  "    .supports = %s_matcher_supports, .select = %s_matcher_select,\n"
                  "    .alternate_syntax = %s,\n",
                  target, generator->view_letters, generator->registers.count,
                  generator->unit_count, generator->classes.count, generator->features.count,
                  generator->cpus.count, generator->types.count, generator->intrinsics.count,
                  generator->form_feature, least_reach, target, target,
                  generator->syntax.kind ? "&alternate_syntax" : "NULL");
    buffer_string(out, "    .traits = {");
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        buffer_format(out, "0x%" PRIx64 "U, ", generator->traits[trait]);
    buffer_string(out, "},\n};\n");
}

// Writes tables.c.
void write_tables(Generator *generator, Buffer *out) {
    const char *target = generator->target;
    buffer_format(out, "#include \"%s/tables.h\"\n#include \"%s/rules.h\"\n\n", target, target);
    if (generator->notation)
        buffer_format(out, "#include \"%s/encoding.h\"\n", target);
    buffer_string(out, "#include \"emit/expand.h\"\n");
    buffer_string(out, "#include \"lower/intrinsics/target_intrinsics.h\"\n");
    buffer_string(out, "#include \"target/timing.h\"\n\n");
    array_for_each (set, &generator->sets)
        buffer_format(out, "const UnitSet %s_%s = %s;\n", target, set->name,
                      units_in_c(generator, set->units));

    buffer_string(out, "\nstatic const RegisterInfo all_registers[] = {\n");
    array_for_each (entry, &generator->registers)
        write_register(generator, out, entry, false);
    buffer_string(out, "};\n\nstatic const RegisterClass all_classes[] = {\n");
    array_for_each (entry, &generator->classes)
        write_class(generator, out, entry);
    buffer_string(out, "    {0},\n};\n\n");

    write_expansions(generator, out);
    buffer_string(out, "static const InstructionInfo all_instructions[] = {\n");
    buffer_string(out, common_instructions);
    array_for_each (instruction, &generator->instructions)
        write_instruction(generator, out, instruction);
    buffer_string(out, "};\n\nstatic OperandPrinter *const all_printers[] = {\n");
    array_for_each (printer, &generator->printers)
        buffer_format(out, "    %s,\n", *printer);

    buffer_string(out, "    NULL,\n};\n\nstatic const LegalType all_types[] = {\n");
    array_for_each (type, &generator->types)
        buffer_format(out, "    {0x%xU, %u, 0x%" PRIx64 "U}, // %s\n", type->legal.type,
                      type->legal.class_id, type->legal.needs, type->name);
    buffer_string(out, "    {0},\n};\n\n");
    buffer_string(out, "static const OptionalRegisters all_optional_registers[] = {\n");
    array_for_each (entry, &generator->optional_registers)
        buffer_format(out, "    {%s, 0x%" PRIx64 "U},\n", units_in_c(generator, entry->units),
                      entry->needs);
    buffer_string(out, "    {.needs = 0},\n};\n\n");
    if (generator->syntax.kind)
        write_alternate_syntax(generator, out);
    write_encodings(generator, out);
    write_timing(generator, out);
    write_features(generator, out);
    write_tag_tables(generator, out);
    write_intrinsics(generator, out);
    write_summary(generator, out);
}
