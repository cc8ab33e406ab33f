// Taking apart the calls in the IR that need a stack map.
#include "lower/gc/map_site.h"

#include "lower/helpers/call_description.h"
#include "machine/hardening.h"

enum { LARGEST_PATCH = 1 << 20 };

// The operands of the three intrinsics. Operand 0 is the intrinsic itself.
enum {
    SITE_ID = 1,
    SITE_SIZE,
    SITE_CALLEE, // or a stackmap's first live value
    SITE_ARGUMENT_COUNT,
    PATCHPOINT_ARGUMENTS,
    STATEPOINT_FLAGS = PATCHPOINT_ARGUMENTS,
    STATEPOINT_ARGUMENTS,
};

static const Type no_result = {.kind = TYPE_VOID};
// What the target is asked to call where its instruction is going to be replaced.
static const Symbol no_callee = {
    .name = {"", 0}, .alignment = 1, .is_local = true, .is_function = true};

typedef struct SiteReader {
    MachineFunction *machine;
    const Function *function;
    const Instruction *instruction;
    const ValueId *operands;
    MapSite site;
} SiteReader;

static ValueList bundle_values(const SiteReader *reader, const char *tag) {
    const OperandBundle *bundle = call_find_bundle(reader->instruction->call, tag);
    return bundle ? (ValueList){reader->operands + bundle->first_operand, bundle->operand_count}
                  : (ValueList){0};
}

static ValueList arguments_from(const SiteReader *reader, uint32_t first) {
    return (ValueList){reader->operands + first,
                       reader->instruction->call->argument_count + 1 - first};
}

static uint64_t literal(const SiteReader *reader, uint32_t index) {
    return value_constant(reader->function, reader->operands[index])->bits;
}

// ---- The size and target of a patchable region ----

static void set_patch_size(const SiteReader *reader, uint64_t size) {
    const MachineFunction *machine = reader->machine;
    unsigned unit = machine_code_unit(machine);
    if (size > LARGEST_PATCH)
        machine_unsupported(machine, "a shadow or patchable region of more than 1 MiB");
    if (size % unit && reader->site.map->kind != MAP_STACKMAP)
        machine_fail_at(
            machine, machine->origin,
            "a patchable region on %s must be a multiple of %u bytes, but this one has %u",
            machine->target->name, unit, (unsigned)size);
    reader->site.map->patch_size = (uint32_t)align_up(size, unit);
}

// The constant that a value is, perhaps by way of casts that keep its bits; or NULL.
static const Constant *constant_behind_casts(const Function *function, ValueId value) {
    enum { MOST_CASTS = 4 };
    for (int casts = 0; casts < MOST_CASTS && !value_is_constant(value); casts++) {
        const Instruction *cast = &function->instructions.items[value];
        if (cast->opcode != IR_INTTOPTR && cast->opcode != IR_BITCAST)
            break;
        value = instruction_operands(function, cast)[0];
        if (value_type(function, value)->bits != cast->type->bits)
            return NULL;
    }
    return value_constant(function, value);
}

static MachineOperand patch_target(const SiteReader *reader) {
    const Constant *target = constant_behind_casts(reader->function, reader->operands[SITE_CALLEE]);
    if (target && target->kind == CONSTANT_GLOBAL && target->global->is_number)
        return operand_immediate(
            (int64_t)(target->global->number_value + (uint64_t)target->offset));
    if (target && target->kind == CONSTANT_SCALAR)
        return target->bits ? operand_immediate((int64_t)target->bits) : operand_none();
    if (target && target->kind == CONSTANT_UNDEFINED)
        return operand_none();
    if (!target || target->kind != CONSTANT_GLOBAL || target->offset || target->global->tls)
        machine_fail_at(reader->machine, reader->machine->origin,
                        "a patchpoint's target must be null, a literal address or a function");
    return operand_symbol(&target->global->symbol, 0);
}

static void require_room_for_call(const MachineFunction *machine, StackMap *map) {
    if (map->target.kind == OPERAND_NONE)
        return;
    if (machine->isa->patch->call_size(&map->target) > map->patch_size)
        map->target.modifier = PATCH_CALL_SHORTEST;
    uint32_t needed = machine->isa->patch->call_size(&map->target);
    if (needed > map->patch_size)
        machine_fail_at(machine, machine->origin,
                        "this patchpoint has %u bytes, but the call of its target needs %u",
                        map->patch_size, needed);
}

// The call of a patchpoint's target may go by way of the scratch register.
static void require_scratch_for_call(const MachineFunction *machine, const MapSite *site) {
    Register scratch = machine->isa->patch->scratch;
    if (site->map->target.kind != OPERAND_NONE && !call_leaves_free(machine, site->call, scratch))
        machine_fail_at(machine, machine->origin,
                        "this patchpoint has an argument in %s, which the call of its target needs",
                        machine->tables->registers[scratch].name);
}

// ---- The call within ----

// Describes the site's arguments and result as if they were those of an ordinary call of the type.
static void describe_inner_call(SiteReader *reader, const Type *type, Convention convention) {
    MapSite *site = &reader->site;
    ValueId *operands = arena_new(reader->machine->arena, ValueId, site->arguments.count + 1);
    operands[0] = site->callee;
    memcpy(operands + 1, site->arguments.items, site->arguments.count * sizeof *operands);
    Function function = *reader->function;
    function.operands.items = operands;

    CallSite call = *reader->instruction->call;
    call.function_type = type;
    call.convention = convention;
    call.argument_count = site->arguments.count;
    if (call.argument_count)
        call.argument_attributes += site->arguments.items - (reader->operands + 1);
    Instruction inner = {
        .type = type->element, .call = &call, .opcode = reader->instruction->opcode};
    site->call = describe_call(reader->machine, &function, &inner);
    site->flags = call_flags(&function, &inner);
}

// The same, for a call that takes whatever arguments it is given.
static void describe_untyped_call(SiteReader *reader, const Type *result) {
    Type type = {.kind = TYPE_FUNCTION, .count = reader->site.arguments.count, .element = result};
    describe_inner_call(reader, &type, reader->instruction->call->convention);
}

static void describe_no_call(SiteReader *reader) {
    ValueList arguments = reader->site.arguments;
    reader->site.arguments.count = 0;
    describe_inner_call(reader, &(Type){.kind = TYPE_FUNCTION, .element = &no_result},
                        CONVENTION_C);
    reader->site.arguments = arguments;
}

// ---- The kinds of site ----

static void read_id_and_size(const SiteReader *reader, MapKind kind) {
    reader->site.map->kind = kind;
    reader->site.map->id = literal(reader, SITE_ID);
    set_patch_size(reader, literal(reader, SITE_SIZE));
}

static void read_stackmap(SiteReader *reader) {
    read_id_and_size(reader, MAP_STACKMAP);
    reader->site.state = arguments_from(reader, SITE_CALLEE);
    describe_no_call(reader);
}

static void read_patchpoint(SiteReader *reader) {
    MapSite *site = &reader->site;
    uint32_t count = (uint32_t)literal(reader, SITE_ARGUMENT_COUNT);
    read_id_and_size(reader, MAP_PATCHPOINT);
    site->map->target = patch_target(reader);
    require_room_for_call(reader->machine, site->map);
    site->arguments = (ValueList){reader->operands + PATCHPOINT_ARGUMENTS, count};
    site->state = arguments_from(reader, PATCHPOINT_ARGUMENTS + count);
    site->map->uses_any_registers = reader->instruction->call->convention == CONVENTION_ANYREG;
    if (site->map->uses_any_registers)
        describe_no_call(reader);
    else
        describe_untyped_call(reader, site->result_type);
    require_scratch_for_call(reader->machine, site);
}

static void read_statepoint(SiteReader *reader) {
    MapSite *site = &reader->site;
    const CallSite *call = reader->instruction->call;
    const Type *type = call->argument_attributes[SITE_CALLEE - 1].type;
    read_id_and_size(reader, MAP_STATEPOINT);
    site->map->flags = (uint32_t)literal(reader, STATEPOINT_FLAGS);
    site->callee = reader->operands[SITE_CALLEE];
    site->result_type = type->element;
    site->arguments = (ValueList){reader->operands + STATEPOINT_ARGUMENTS,
                                  (uint32_t)literal(reader, SITE_ARGUMENT_COUNT)};
    site->gc_live = bundle_values(reader, "gc-live");
    describe_inner_call(reader, type, call->convention);
}

// Only a gc.statepoint has a token by which a moved value could be given back.
static ValueList live_allocas(const SiteReader *reader) {
    ValueList live = bundle_values(reader, "gc-live");
    for (uint32_t i = 0; i < live.count; i++)
        if (!value_is_constant(live.items[i]) && !is_root_slot(reader->function, live.items[i]))
            machine_fail_at(
                reader->machine, reader->machine->origin,
                "the \"gc-live\" bundle of a plain call can list only allocas; other references "
                "need a gc.statepoint");
    return live;
}

static void read_call_with_state(SiteReader *reader, Intrinsic intrinsic) {
    MapSite *site = &reader->site;
    site->gc_live = live_allocas(reader);
    site->map->kind = MAP_STATEPOINT;
    StatepointRequest request =
        statepoint_request(reader->instruction, reader->machine->arena->failure);
    site->map->id = request.id;
    set_patch_size(reader, request.patch_size);
    site->arguments = arguments_from(reader, 1);
    if (intrinsic == INTRINSIC_EXPERIMENTAL_DEOPTIMIZE) {
        site->named_callee = machine_external_symbol(reader->machine, "__llvm_deoptimize");
        describe_untyped_call(reader, site->result_type = &no_result);
    } else {
        site->call = describe_call(reader->machine, reader->function, reader->instruction);
        site->flags = call_flags(reader->function, reader->instruction);
    }
}

static void refuse_unknown_demands(const MachineFunction *machine, const CallSite *call,
                                   MapKind kind) {
    if (call->tail == TAIL_REQUIRED)
        machine_unsupported(machine, "a musttail call with a stack map");
    for (uint32_t i = 0; i < call->bundle_count; i++)
        if (kind != MAP_STATEPOINT ||
            text_index_in(call->bundles[i].tag, "deopt,gc-live,gc-transition", ',') < 0)
            machine_unsupported(machine, "a stack map with this operand bundle");
}

// Reads the operands that belong to the kind of site, and then fills in what all kinds share.
MapSite describe_map_site(MachineFunction *machine, const Function *function,
                          const Instruction *call) {
    const ValueId *operands = instruction_operands(function, call);
    StackMap *map = arena_zeroed(machine->arena, StackMap, 1);
    SiteReader reader = {machine, function, call, operands,
                         .site = {.map = map,
                                  .callee = operands[0],
                                  .result_type = call->type,
                                  .arguments.items = operands}};
    MapSite *site = &reader.site;
    const Global *callee = call_direct_callee(function, call);
    Intrinsic intrinsic = callee ? callee->intrinsic : INTRINSIC_NONE;
    switch (intrinsic) {
    case INTRINSIC_EXPERIMENTAL_STACKMAP: read_stackmap(&reader); break;
    case INTRINSIC_EXPERIMENTAL_PATCHPOINT: read_patchpoint(&reader); break;
    case INTRINSIC_EXPERIMENTAL_GC_STATEPOINT: read_statepoint(&reader); break;
    default: read_call_with_state(&reader, intrinsic);
    }
    refuse_unknown_demands(machine, call->call, map->kind);
    if (map->kind == MAP_STATEPOINT) {
        site->state = bundle_values(&reader, "deopt");
        map->convention = call->call->convention;
        map->deopt_count = site->state.count;
    }
    site->call->stack_map = map;
    site->call->never_unwinds |= map->kind == MAP_STACKMAP;
    site->call->is_patch_point = map->kind != MAP_STATEPOINT || map->patch_size;
    if (site->call->is_patch_point)
        site->named_callee = &no_callee;
    return *site;
}
