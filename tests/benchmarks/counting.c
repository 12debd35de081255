/* A plugin for qemu-user. At each getppid call, and at the end, it writes the number of
   instructions that all threads have run since the last time. Python's lock keeps them apart. */

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Version 1 of the plugin interface, as in qemu 7.2. Debian packages no header for it. */
int qemu_plugin_version = 1;
size_t qemu_plugin_tb_n_insns(void *block);
void qemu_plugin_register_vcpu_tb_exec_inline(void *block, int add, void *sum, uint64_t amount);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*call)(uint64_t, void *));
void qemu_plugin_register_vcpu_syscall_cb(uint64_t id, void (*call)(uint64_t, unsigned, int64_t));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*call)(uint64_t, void *), void *data);

static uint64_t *count, reported;
static int file, getppid_number;

static void on_block(uint64_t id, void *block) {
    qemu_plugin_register_vcpu_tb_exec_inline(block, 0, count, qemu_plugin_tb_n_insns(block));
}

static void report(uint64_t id, void *data) {
    dprintf(file, "%" PRIu64 "\n", *count - reported);
    reported = *count;
}

static void on_call(uint64_t id, unsigned cpu, int64_t number) {
    if (number == getppid_number)
        report(id, NULL);
}

/* `info` begins with the processor's name. The arguments are out=FILE and sum=FILE. The second
   file holds the running total, so that the program can read it as its clock. */
int qemu_plugin_install(uint64_t id, const char **info, int argc, char **argv) {
    getppid_number = strcmp(info[0], "arm") ? 110 : 64;
    file = open(argv[0] + strlen("out="), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    int sum = open(argv[1] + strlen("sum="), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    if (file < 0 || ftruncate(sum, sizeof *count))
        return 1;
    count = mmap(NULL, sizeof *count, PROT_READ | PROT_WRITE, MAP_SHARED, sum, 0);
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_block);
    qemu_plugin_register_vcpu_syscall_cb(id, on_call);
    qemu_plugin_register_atexit_cb(id, report, NULL);
    return 0;
}
