// SPDX-License-Identifier: GPL-2.0
/* KPROF_CMD_READ: copies the rows of one table into a netlink dump. */
#include "cpus.h"
#include "names.h"
#include "netlink.h"

/* Kept in netlink_callback.ctx from one message to the next. */
struct cursor {
	u64 next;
	u64 end;	/* fixed at the start, or a busy CPU would keep the dump going */
	u32 capture_id;
	u32 table;
	u32 cpu;
	bool show_addresses;
	bool begun;
};

static_assert(sizeof(struct cursor) <= sizeof_field(struct netlink_callback, ctx));

static const size_t row_sizes[] = {
	[KPROF_TABLE_CPUS] = sizeof(struct kprof_cpu_row),
	[KPROF_TABLE_SYMBOLS] = sizeof(struct kprof_symbol_row),
	[KPROF_TABLE_PATHS] = sizeof(struct kprof_path_row),
	[KPROF_TABLE_WEIGHTS] = sizeof(struct kprof_weight_row),
	[KPROF_TABLE_SAMPLES] = sizeof(struct kprof_sample_row),
	[KPROF_TABLE_TIMELINE] = sizeof(struct kprof_timeline_row),
};

/* NULL for a table that is no ring. */
static struct kprof_ring *ring_of(struct kprof_cpu *cpu, enum kprof_table table)
{
	if (table == KPROF_TABLE_SAMPLES)
		return &cpu->samples;
	return table == KPROF_TABLE_TIMELINE ? &cpu->timeline : NULL;
}

/* kptr_restrict is not exported, but %pK prints zeros when it forbids the caller. */
static bool may_see_addresses(const struct sk_buff *request)
{
	char text[2 * sizeof(void *) + 1];

	snprintf(text, sizeof(text), "%pK", &kprof_family);
	return strspn(text, "0 ") != strlen(text) && netlink_capable(request, CAP_SYSLOG);
}

static struct kprof_cpu *nth_cpu(u64 n)
{
	struct kprof_cpu *cpu;
	unsigned long id;

	xa_for_each(&kprof_capture->cpus, id, cpu)
		if (!n--)
			break;
	return cpu;
}

static u64 count_cpus(void)
{
	struct kprof_cpu *cpu;
	unsigned long id;
	u64 count = 0;

	xa_for_each(&kprof_capture->cpus, id, cpu)
		count++;
	return count;
}

static int check_capture(const struct cursor *cursor, struct netlink_ext_ack *extack)
{
	if (kprof_capture && kprof_capture->id == cursor->capture_id)
		return 0;
	return kprof_refuse(extack, NULL, -ESTALE, "another kprofctl has discarded this capture");
}

static int open_table(struct netlink_callback *cb, struct cursor *cursor, bool release)
{
	struct kprof_ring *ring;
	struct kprof_cpu *cpu;
	int err;

	if (cursor->table == KPROF_TABLE_CPUS) {
		if (kprof_capture->state == KPROF_STATE_RUNNING && kprof_capture->engines[0]->settle)
			kprof_capture->engines[0]->settle(kprof_capture);
		cursor->end = count_cpus();
		return 0;
	}
	err = kprof_netlink_authorize(cb->skb, kprof_capture->engine_id == KPROF_ENGINE_EXACT,
				      cb->extack);
	if (err)
		return err;
	if (cursor->table == KPROF_TABLE_SYMBOLS) {
		cursor->show_addresses = may_see_addresses(cb->skb);
		mutex_lock(&kprof_capture->names_lock);
		cursor->end = kprof_capture->symbols.count;
		mutex_unlock(&kprof_capture->names_lock);
		return 0;
	}

	cpu = xa_load(&kprof_capture->cpus, cursor->cpu);
	if (!cpu)
		return kprof_refuse(cb->extack, NULL, -ENOENT, "that CPU is not in the capture");
	ring = ring_of(cpu, cursor->table);
	if (ring) {
		if (release)
			kprof_ring_release(ring, cursor->next);
		cursor->end = kprof_ring_head(ring);
		return 0;
	}
	cursor->end = kprof_tree_size(&cpu->tree);
	return cursor->table == KPROF_TABLE_PATHS ? kprof_names_update(kprof_capture) : 0;
}

/* Not a start callback, because before 6.4 those have no extended ack. */
static int begin(struct netlink_callback *cb, struct cursor *cursor)
{
	struct nlattr *attrs[KPROF_A_MAX + 1];
	int err;

	/* The family's policy has been applied; only the way to its result differs by kernel. */
	err = kprof_netlink_authorize(cb->skb, false, cb->extack) ?:
	      nlmsg_parse(cb->nlh, GENL_HDRLEN, attrs, KPROF_A_MAX, NULL, cb->extack);
	if (err)
		return err;
	if (!attrs[KPROF_A_ID] || !attrs[KPROF_A_TABLE])
		return kprof_refuse(cb->extack, NULL, -EINVAL, "READ needs ID and TABLE");

	*cursor = (struct cursor){
		.begun = true,
		.capture_id = nla_get_u32(attrs[KPROF_A_ID]),
		.table = nla_get_u32(attrs[KPROF_A_TABLE]),
		.cpu = optional_u32(attrs[KPROF_A_CPU]),
		.next = attrs[KPROF_A_FROM] ? nla_get_u64(attrs[KPROF_A_FROM]) : 0,
	};
	return check_capture(cursor, cb->extack) ?: open_table(cb, cursor, attrs[KPROF_A_RELEASE]);
}

static void copy_symbols(const struct cursor *cursor, struct kprof_symbol_row *rows, size_t count)
{
	size_t i;

	mutex_lock(&kprof_capture->names_lock);
	for (i = 0; i < count; i++) {
		const struct kprof_symbol *symbol =
			kprof_symbols_get(&kprof_capture->symbols, cursor->next + i + 1);

		rows[i].address = symbol->address & (cursor->show_addresses ? ~0UL : ~PAGE_MASK);
		rows[i].size = symbol->size;
		rows[i].flags = symbol->gone ? KPROF_SYMBOL_GONE : 0;
		strscpy_pad(rows[i].image, symbol->image, sizeof(rows[i].image));
		strscpy_pad(rows[i].name, symbol->name, sizeof(rows[i].name));
	}
	mutex_unlock(&kprof_capture->names_lock);
}

static void copy_weights(const struct kprof_tree *tree, u32 first, struct kprof_weight_row *rows,
			 size_t count)
{
	while (count) {
		size_t run = min_t(size_t, count, KPROF_CHUNK_NODES - first % KPROF_CHUNK_NODES);
		const struct kprof_node *node = kprof_tree_node(tree, first), *end = node + run;

		for (; node < end; node++, rows++) {
			rows->weight = READ_ONCE(node->weight);
			rows->count = READ_ONCE(node->count);
		}
		first += run;
		count -= run;
	}
}

static void copy_rows(const struct cursor *cursor, struct kprof_cpu *cpu, void *rows, size_t count)
{
	u64 first = cursor->next;
	size_t i;

	switch (cursor->table) {
	case KPROF_TABLE_CPUS:
		for (i = 0; i < count; i++)
			kprof_cpu_report(nth_cpu(first + i), (struct kprof_cpu_row *)rows + i);
		break;
	case KPROF_TABLE_SYMBOLS:
		copy_symbols(cursor, rows, count);
		break;
	case KPROF_TABLE_PATHS:
		for (i = 0; i < count; i++)
			((struct kprof_path_row *)rows)[i] = *kprof_tree_row(&cpu->tree, first + i);
		break;
	case KPROF_TABLE_WEIGHTS:
		copy_weights(&cpu->tree, first, rows, count);
		break;
	default:
		kprof_ring_copy(ring_of(cpu, cursor->table), first, rows, count);
	}
}

static int put_rows(struct sk_buff *skb, struct netlink_callback *cb, struct cursor *cursor)
{
	struct kprof_cpu *cpu = xa_load(&kprof_capture->cpus, cursor->cpu);
	struct kprof_ring *ring = ring_of(cpu, cursor->table);
	size_t row_size = row_sizes[cursor->table], count;
	struct nlattr *rows;
	void *header;
	int room;

	if (ring)
		cursor->next = max(cursor->next, ring->tail);
	if (cursor->next >= cursor->end)
		return 0;

	header = genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq, &kprof_family,
			     NLM_F_MULTI, KPROF_CMD_READ);
	if (!header || nla_put_u64_64bit(skb, KPROF_A_FROM, cursor->next, KPROF_A_PAD))
		return -EMSGSIZE;
	room = min_t(int, skb_tailroom(skb), U16_MAX) - nla_total_size_64bit(0);
	count = min_t(u64, max(room, 0) / row_size, cursor->end - cursor->next);
	rows = count ? nla_reserve_64bit(skb, KPROF_A_ROWS, count * row_size, KPROF_A_PAD) : NULL;
	if (!rows) {
		genlmsg_cancel(skb, header);
		return -EMSGSIZE;
	}

	copy_rows(cursor, cpu, nla_data(rows), count);
	cursor->next += count;
	genlmsg_end(skb, header);
	return skb->len;
}

int kprof_tables_dump(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct cursor *cursor = (struct cursor *)cb->ctx;
	int result;

	mutex_lock(&kprof_lock);
	result = cursor->begun ? check_capture(cursor, cb->extack) : begin(cb, cursor);
	if (!result)
		result = put_rows(skb, cb, cursor);
	mutex_unlock(&kprof_lock);
	return result;
}
