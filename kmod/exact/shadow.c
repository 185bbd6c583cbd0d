// SPDX-License-Identifier: GPL-2.0
/* Operations on a shadow stack whose task cannot return meanwhile. Interrupts are off. */
#include "shadow.h"

static_assert(sizeof(struct kprof_shadow) <= 2 * PAGE_SIZE);

unsigned int kprof_shadow_calls(const struct kprof_shadow *shadow, const struct kprof_frame *top)
{
	unsigned int calls = 0;

	for (; top > shadow->frames; top--)
		calls += kprof_frame_role(top) == KPROF_FRAME_CALL;
	return calls;
}

/* Innermost first, so that a slot shared by tail calls ends up with the real address. */
unsigned int kprof_shadow_unhook(struct kprof_shadow *shadow, struct kprof_frame *top)
{
	unsigned int calls = 0;

	for (; top > shadow->frames; top--) {
		unsigned long *slot = kprof_frame_slot(top);

		calls += kprof_frame_role(top) == KPROF_FRAME_CALL;
		if (kprof_frame_is_armed(top) && kprof_is_return_trampoline(*slot)) {
			*slot = top->return_address;
			top->slot |= KPROF_SLOT_RESTORED;
		}
	}
	return calls;
}

unsigned int kprof_shadow_rehook(struct kprof_shadow *shadow, struct kprof_frame *top)
{
	unsigned int calls = 0;

	for (; top > shadow->frames; top--) {
		calls += kprof_frame_role(top) == KPROF_FRAME_CALL;
		if (top->slot & KPROF_SLOT_RESTORED) {
			top->slot &= ~KPROF_SLOT_RESTORED;
			*kprof_frame_slot(top) = (unsigned long)kprof_return_trampoline;
		}
	}
	return calls;
}

struct kprof_frame *kprof_shadow_find_armed(struct kprof_shadow *shadow, struct kprof_frame *top,
					    const unsigned long *slot)
{
	for (; top > shadow->frames; top--)
		if (kprof_frame_is_armed(top) && kprof_frame_slot(top) == slot)
			return top;
	return NULL;
}

/* The task has run unseen, so any frame that was not armed may have returned. */
void kprof_shadow_keep_armed(struct kprof_shadow *shadow)
{
	struct kprof_frame *kept = shadow->frames, *frame;

	for (frame = shadow->frames + 1; frame <= shadow->top; frame++) {
		if (!kprof_frame_is_armed(frame))
			continue;
		*++kept = *frame;
		kept->slot |= KPROF_SLOT_HAS_ROLE;
		kept->role = KPROF_FRAME_ORPHAN;
	}
	shadow->top = kept;
}

/* Points the frames at their path under @root: after a migration or a change of name. */
void kprof_shadow_intern(struct kprof_shadow *shadow, struct kprof_frame *top,
			 struct kprof_tree *tree, struct kprof_node *root)
{
	struct kprof_node *node = root;
	struct kprof_frame *frame;

	shadow->tree = tree;
	shadow->frames[0].node = root;
	for (frame = shadow->frames + 1; frame <= top; frame++) {
		enum kprof_frame_role role = kprof_frame_role(frame);

		if (role == KPROF_FRAME_CALL)
			node = kprof_tree_step(tree, node, KPROF_PATH_CALL, frame->key);
		else if (role == KPROF_FRAME_SEED)
			node = kprof_tree_step(tree, node, KPROF_PATH_FRAME, frame->key);
		else if (role == KPROF_FRAME_ROOT)
			node = kprof_tree_root(tree, frame->key);
		frame->node = node;
		/* A cut node has many callers, so its guesses must not be used or set. */
		if (node->cut) {
			frame->slot |= KPROF_SLOT_HAS_ROLE;
			frame->role = role;
		}
	}
}
