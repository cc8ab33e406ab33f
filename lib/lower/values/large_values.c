// The memory that holds large aggregates.
#include "lower/values/large_values.h"
#include "lower/helpers/block_memory.h"
#include "lower/values/constants.h"

static Access new_memory(Dag *dag, const Type *type) {
    if (type->size > INT32_MAX)
        dag_unsupported(dag, "a value of more than 2 GiB");
    return access_aligned(dag_temporary(dag, type->size, type->alignment), type->alignment);
}

Access builder_define_large(Builder *builder, const Instruction *instruction) {
    Access memory = new_memory(builder->dag, instruction->type);
    *builder_value_of(builder, instruction) = memory.address;
    return memory;
}

// The reader limits how deeply constants nest.
static void store_constant(Builder *builder, Access to, const Constant *constant) {
    Dag *dag = builder->dag;
    const Type *type = constant->type;
    if (constant->kind == CONSTANT_UNDEFINED || type->leaf_count == 0)
        return;
    if (!type_is_aggregate(type)) {
        dag_store(dag, to, build_constant(builder, constant));
    } else if (constant->kind == CONSTANT_ZERO) {
        dag_fill_memory(dag, to, dag_constant(dag, VT_I8, 0), dag_size_of(dag, type),
                        INLINE_ALWAYS);
    } else if (constant->kind == CONSTANT_BYTES) {
        const Symbol *bytes =
            machine_pool_constant(dag->machine, constant->bytes, (uint32_t)type->size);
        dag_copy_memory(dag, to, access_aligned(dag_symbol(dag, bytes, 0), 1),
                        dag_size_of(dag, type), INLINE_ALWAYS);
    } else {
        for (uint64_t i = 0; i < type->count; i++)
            store_constant(builder, dag_access_at(dag, to, (int64_t)type_member_offset(type, i)),
                           constant->elements[i]);
    }
}

// A member of a packed struct may be anywhere, so no alignment is promised.
Access build_large_value(Builder *builder, ValueId value) {
    const Constant *constant = value_constant(builder->function, value);
    if (!constant)
        return access_aligned(builder->values[value], 1);
    Access memory = new_memory(builder->dag, constant->type);
    store_constant(builder, memory, constant);
    return memory;
}

void store_large_value(Builder *builder, Access to, ValueId value) {
    if (value_is_constant(value))
        store_constant(builder, to, value_constant(builder->function, value));
    else
        dag_move_memory(builder->dag, to, build_large_value(builder, value),
                        dag_size_of(builder->dag, value_type(builder->function, value)),
                        INLINE_ALWAYS);
}
