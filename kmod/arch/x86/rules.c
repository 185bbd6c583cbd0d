// SPDX-License-Identifier: GPL-2.0
/*
 * The model stack has six regions, and the word at each address holds that
 * address plus three regions. A step starts with sp, bp and the other registers
 * in the first three, so where a result lands tells how it was reached:
 *
 *	region    0     1     2        3      4      5
 *	          sp    bp    others   *sp    *bp    *others
 */
#include <linux/mutex.h>
#include <linux/vmalloc.h>
#include <asm/unwind.h>

#include "rules.h"

static_assert(THREAD_SIZE < KPROF_NOT_PLAIN);

/* No frame is larger than a stack, so no offset leads out of its region. */
#define REGION_SIZE	(2 * THREAD_SIZE)
#define LOADED		(3 * REGION_SIZE)

enum region { AT_SP, AT_BP, AT_OTHERS, LOADED_FROM_SP, LOADED_FROM_BP, REGIONS = 6 };

struct kprof_model_stack {
	unsigned long words[REGIONS * REGION_SIZE / sizeof(long)];
	struct pt_regs regs;
};

static DEFINE_MUTEX(model_lock);
static struct kprof_model_stack *model;
static unsigned int model_users;

static unsigned long middle(const struct kprof_model_stack *stack, enum region region)
{
	return (unsigned long)stack->words + region * REGION_SIZE + REGION_SIZE / 2;
}

static unsigned long region_of(const struct kprof_model_stack *stack, unsigned long address)
{
	return (address - (unsigned long)stack->words) / REGION_SIZE;
}

static void fill(struct kprof_model_stack *stack)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(stack->words); i++)
		stack->words[i] = (unsigned long)&stack->words[i] + LOADED;
	memset_l((unsigned long *)&stack->regs, middle(stack, AT_OTHERS),
		 sizeof(stack->regs) / sizeof(long));
	stack->regs.cs = __KERNEL_CS;
	stack->regs.bp = middle(stack, AT_BP);
}

struct kprof_model_stack *kprof_model_stack_get(void)
{
	struct kprof_model_stack *stack;

	mutex_lock(&model_lock);
	if (!model) {
		model = vmalloc(sizeof(*model));
		if (model)
			fill(model);
	}
	stack = model;
	model_users += !!stack;
	mutex_unlock(&model_lock);
	return stack;
}

void kprof_model_stack_put(void)
{
	mutex_lock(&model_lock);
	if (!--model_users) {
		vfree(model);
		model = NULL;
	}
	mutex_unlock(&model_lock);
}

static bool narrow(long distance, s16 *offset)
{
	*offset = distance;
	return *offset == distance;
}

static bool read_bp_rule(const struct kprof_model_stack *stack, const struct unwind_state *state,
			 unsigned long top, struct kprof_rule *rule)
{
	unsigned long saved_at = state->bp - LOADED;

	if (state->bp == middle(stack, AT_BP))
		return true;
	if (region_of(stack, saved_at) == region_of(stack, top)) {
		rule->saved_bp = KPROF_BP_NEAR_TOP;
		return narrow(saved_at - top, &rule->bp_offset);
	}
	rule->saved_bp = KPROF_BP_NEAR_BP;
	return region_of(stack, saved_at) == AT_BP &&
	       narrow(saved_at - middle(stack, AT_BP), &rule->bp_offset);
}

static bool read_rule(const struct kprof_model_stack *stack, const struct unwind_state *state,
		      struct kprof_rule *rule)
{
	static const u8 kinds[REGIONS] = {
		[AT_SP] = KPROF_RULE_SP,
		[AT_BP] = KPROF_RULE_BP,
		[LOADED_FROM_SP] = KPROF_RULE_SWITCH,
		[LOADED_FROM_BP] = KPROF_RULE_REALIGNED,
	};
	unsigned long top = state->regs ? (unsigned long)state->regs : state->sp;
	unsigned long region = region_of(stack, top);

	if (region >= REGIONS || (state->regs && (!state->full_regs || region != AT_SP)))
		return false;
	rule->kind = state->regs ? KPROF_RULE_ENTRY : kinds[region];
	rule->interrupted = state->signal;
	return narrow(top - middle(stack, region), &rule->offset) &&
	       read_bp_rule(stack, state, top, rule);
}

static bool is_plain(const struct kprof_rule *rule)
{
	if (rule->kind != KPROF_RULE_SP || rule->interrupted || rule->offset < (int)sizeof(long))
		return false;
	return rule->saved_bp == KPROF_BP_UNCHANGED ||
	       (rule->saved_bp == KPROF_BP_NEAR_TOP && rule->bp_offset < 0 &&
		-rule->bp_offset <= rule->offset);
}

static bool is_framed(const struct kprof_rule *rule)
{
	return rule->kind == KPROF_RULE_BP && !rule->interrupted && rule->offset == KPROF_FRAME_RECORD &&
	       rule->saved_bp == KPROF_BP_NEAR_TOP && rule->bp_offset == -KPROF_FRAME_RECORD;
}

struct kprof_rule kprof_rule_learn(struct kprof_model_stack *stack, unsigned long address)
{
	struct kprof_rule rule = {};
	struct unwind_state state = {
		.stack_info = {
			.type = STACK_TYPE_TASK,
			.begin = stack->words,
			.end = stack->words + ARRAY_SIZE(stack->words),
		},
		.task = current,
		.signal = true,
		.full_regs = true,
		.ip = address,
		.sp = middle(stack, AT_SP),
		.bp = middle(stack, AT_BP),
		.regs = &stack->regs,
	};
	bool stepped = unwind_next_frame(&state);

	if (unwind_error(&state) || (stepped && !read_rule(stack, &state, &rule)))
		rule.kind = KPROF_RULE_UNKNOWN;
	else if (!stepped)
		rule.kind = KPROF_RULE_END;
	else if (is_framed(&rule))
		rule.kind = KPROF_RULE_FRAMED;
	rule.plain_size = is_plain(&rule) ? rule.offset : KPROF_NOT_PLAIN;
	return rule;
}
