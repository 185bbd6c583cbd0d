// SPDX-License-Identifier: GPL-2.0
/* Each engine beside BPF fentry and fexit programs, whose trampoline calls the function itself. */
#include <inttypes.h>
#include <linux/btf.h>

#include "lib/bpf.h"
#include "support/each_engine.h"
#include "support/neighbour.h"

#define FRAMES	16

struct sightings {
	uint64_t count;
	uint64_t stack[FRAMES];
};

static struct probe {
	enum bpf_attach_type type;
	int map, program, link;
} probes[] = { { .type = BPF_TRACE_FENTRY }, { .type = BPF_TRACE_FEXIT } };

static size_t size_after(const struct btf_type *type)
{
	static const struct { size_t fixed, each; } sizes[32] = {
		[BTF_KIND_INT] = { sizeof(uint32_t), 0 },
		[BTF_KIND_ARRAY] = { sizeof(struct btf_array), 0 },
		[BTF_KIND_STRUCT] = { 0, sizeof(struct btf_member) },
		[BTF_KIND_UNION] = { 0, sizeof(struct btf_member) },
		[BTF_KIND_ENUM] = { 0, sizeof(struct btf_enum) },
		[BTF_KIND_FUNC_PROTO] = { 0, sizeof(struct btf_param) },
		[BTF_KIND_VAR] = { sizeof(struct btf_var), 0 },
		[BTF_KIND_DATASEC] = { 0, sizeof(struct btf_var_secinfo) },
		[BTF_KIND_DECL_TAG] = { sizeof(struct btf_decl_tag), 0 },
		[BTF_KIND_ENUM64] = { 0, sizeof(struct btf_enum64) },
	};
	unsigned int kind = BTF_INFO_KIND(type->info);

	return sizes[kind].fixed + sizes[kind].each * BTF_INFO_VLEN(type->info);
}

static uint32_t btf_id_of(const char *function)
{
	g_autofree char *file = NULL;
	const struct btf_header *header;
	const char *next, *end, *names;

	if (!g_file_get_contents("/sys/kernel/btf/vmlinux", &file, NULL, NULL))
		fail("this kernel has no BTF");
	header = (void *)file;
	next = file + header->hdr_len + header->type_off;
	end = next + header->type_len;
	names = file + header->hdr_len + header->str_off;
	for (uint32_t id = 1; next < end; id++) {
		const struct btf_type *type = (const void *)next;

		if (BTF_INFO_KIND(type->info) == BTF_KIND_FUNC && !strcmp(names + type->name_off, function))
			return id;
		next += sizeof(*type) + size_after(type);
	}
	fail("BTF has no %s", function);
}

/* map[0].count++; bpf_get_stack(context, map[0].stack, sizeof(map[0].stack), 0); return 0; */
static int load_counter(const struct probe *probe, uint32_t function)
{
	const struct bpf_insn code[] = {
		{ BPF_LD | BPF_DW, BPF_REG_2, BPF_PSEUDO_MAP_VALUE, 0, probe->map },
		{},
		{ BPF_ALU64 | BPF_MOV, BPF_REG_3, 0, 0, 1 },
		{ BPF_STX | BPF_DW | BPF_ATOMIC, BPF_REG_2, BPF_REG_3, 0, BPF_ADD },
		{ BPF_ALU64 | BPF_ADD, BPF_REG_2, 0, 0, offsetof(struct sightings, stack) },
		{ BPF_ALU64 | BPF_MOV, BPF_REG_3, 0, 0, FRAMES * sizeof(uint64_t) },
		{ BPF_ALU64 | BPF_MOV, BPF_REG_4, 0, 0, 0 },
		{ BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_get_stack },
		{ BPF_ALU64 | BPF_MOV, BPF_REG_0, 0, 0, 0 },
		{ BPF_JMP | BPF_EXIT, 0, 0, 0, 0 },
	};
	union bpf_attr program = {};

	program.prog_type = BPF_PROG_TYPE_TRACING;
	program.expected_attach_type = probe->type;
	program.attach_btf_id = function;
	return load_bpf(&program, code, G_N_ELEMENTS(code));
}

static void attach(void)
{
	uint32_t function = btf_id_of("unix_socketpair");

	for (struct probe *probe = probes; probe < probes + G_N_ELEMENTS(probes); probe++) {
		union bpf_attr map = {}, link = {};

		map.map_type = BPF_MAP_TYPE_ARRAY;
		map.key_size = sizeof(uint32_t);
		map.value_size = sizeof(struct sightings);
		map.max_entries = 1;
		probe->map = call_bpf(BPF_MAP_CREATE, &map);
		probe->program = load_counter(probe, function);
		link.raw_tracepoint.prog_fd = probe->program;
		probe->link = call_bpf(BPF_RAW_TRACEPOINT_OPEN, &link);
	}
}

static void describe(GString *seen, const struct sightings *sightings)
{
	/* Generated code and modules lie above the kernel, and the former moves each time. */
	const uint64_t kernel_end = 0xffffffffc0000000;
	unsigned int callers = 0;

	for (const uint64_t *frame = sightings->stack; frame < sightings->stack + FRAMES; frame++) {
		if (*frame && *frame < kernel_end) {
			g_string_append_printf(seen, "%" PRIx64 " ", *frame);
			callers++;
		}
	}
	g_string_append_printf(seen, "%s, %" PRIu64 " times\n", callers > 2 ? "callers" : "lost",
			       sightings->count);
}

static const char *detach(void)
{
	GString *seen = g_string_new(NULL);

	for (struct probe *probe = probes; probe < probes + G_N_ELEMENTS(probes); probe++) {
		union bpf_attr lookup = {};
		struct sightings sightings = {};
		uint32_t key = 0;

		lookup.map_fd = probe->map;
		lookup.key = (uintptr_t)&key;
		lookup.value = (uintptr_t)&sightings;
		call_bpf(BPF_MAP_LOOKUP_ELEM, &lookup);
		describe(seen, &sightings);
		close(probe->link);
		close(probe->program);
		close(probe->map);
	}
	return keep(g_string_free(seen, FALSE));
}

TEST_F(engine, fentry_and_fexit)
{
	EXPECT_TRUE(lives_with(variant->engine, &(struct neighbour){
		attach, detach, " callers, " G_STRINGIFY(WATCHED_ROUNDS) " times" }));
}

TEST_HARNESS_MAIN
