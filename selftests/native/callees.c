// SPDX-License-Identifier: GPL-2.0
/* Functions that call each other as a script says: once with __fentry__, and once without. */
#include "native.h"

#define __hooked	__attribute__((noipa))
#define __plain		__attribute__((noipa, no_instrument_function))

static const u16 *(*const hooked[CALLEES])(const u16 *script);
static const u16 *(*const plain[CALLEES])(const u16 *script);

static __always_inline __attribute__((no_instrument_function))
const u16 *follow(const u16 *(*const *callees)(const u16 *), const u16 *script)
{
	while (*script != RETURN)
		script = callees[*script](script + 1);
	return script + 1;
}

/* The Makefile writes the list: one CALLEE(number) for each. */
#define CALLEE(n)									\
	static __hooked const u16 *hooked_##n(const u16 *s) { return follow(hooked, s); }	\
	static __plain const u16 *plain_##n(const u16 *s) { return follow(plain, s); }
#include "callees.list"
#undef CALLEE

#define CALLEE(n) hooked_##n,
static const u16 *(*const hooked[CALLEES])(const u16 *script) = {
#include "callees.list"
};
#undef CALLEE

#define CALLEE(n) plain_##n,
static const u16 *(*const plain[CALLEES])(const u16 *script) = {
#include "callees.list"
};

__plain const u16 *run_hooked(const u16 *script)
{
	return follow(hooked, script);
}

__plain const u16 *run_plain(const u16 *script)
{
	return follow(plain, script);
}
