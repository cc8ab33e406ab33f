/* A QEMU 7 plug-in that prints to standard error how many guest instructions ran. */
#include <stdint.h>
#include <stdio.h>

/* Debian ships no header for the plug-in interface. */
struct block;
size_t qemu_plugin_tb_n_insns(const struct block *);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t, void (*)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_tb_exec_inline(struct block *, int operation, void *counter,
                                              uint64_t amount);
void qemu_plugin_register_atexit_cb(uint64_t, void (*)(uint64_t, void *), void *);
enum { ADD_U64 = 0 };

int qemu_plugin_version = 1;
static uint64_t executed;

// NOLINTBEGIN(misc-unused-parameters): QEMU chooses the signatures
static void on_translate(uint64_t id, struct block *block) {
    qemu_plugin_register_vcpu_tb_exec_inline(block, ADD_U64, &executed,
                                             qemu_plugin_tb_n_insns(block));
}

static void on_exit_report(uint64_t id, void *unused) {
    fprintf(stderr, "%llu\n", (unsigned long long)executed);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
    qemu_plugin_register_atexit_cb(id, on_exit_report, NULL);
    return 0;
}
// NOLINTEND(misc-unused-parameters)
