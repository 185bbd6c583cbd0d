// SPDX-License-Identifier: GPL-2.0
// What is said about a box or a function, in the units of kprofctl's reports.

const countFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });
const countText = value => countFormat.format(value);
const percentText = (part, whole) => `${(whole ? 100 * part / whole : 0).toFixed(2)}%`;

function scaledText(value, step, units) {
	let unit = 0;

	for (; unit < units.length - 1 && value >= 999.5; unit++)
		value /= step;
	return `${value.toFixed(value >= 99.95 ? 0 : value >= 9.995 || !unit ? 1 : 2)} ${units[unit]}`;
}

const textOfUnit = {
	nanoseconds: value => scaledText(value, 1000, ["ns", "us", "ms", "s"]),
	bytes: value => value < 1000 ? `${countText(value)} B` :
		scaledText(value, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]),
	count: countText,
};

// As in diff's table: per call where both sides have calls, so that more calls cost nothing.
function change([old, now], key, hasCalls) {
	const expected = old[key] * (hasCalls && old.count && now.count ? now.count / old.count : 1);
	const cost = now[key] - expected;

	return { cost, ratio: cost && cost / expected };
}

// Each field has a name, a value to sort by, and a text. Both are functions of the sides' figures.
function fieldsOf(tree, column, { keys, compared }) {
	const amount = textOfUnit[tree.profiles[0].columns[column].unit];
	const isDiff = tree.profiles.length > 1, fields = [];
	const signed = (value, text) => (value < 0 ? "-" : "+") + text(Math.abs(value));
	const add = (name, value, text) => fields.push({
		name, value, text: sides => isNaN(value(sides)) ? "-" : text(value(sides)),
	});

	if (isDiff) {
		add(`${compared} cost`, sides => change(sides, compared, tree.hasCalls).cost,
		    cost => signed(cost, amount));
		add("change", sides => change(sides, compared, tree.hasCalls).ratio,
		    ratio => isFinite(ratio) ? signed(ratio, size => `${(100 * size).toFixed(1)}%`) : "new");
	}
	tree.profiles.forEach((profile, side) => {
		const prefix = isDiff ? ["old ", "new "][side] : "", whole = tree.total[tree.tops[side]];
		const shown = isDiff ? [compared] : keys;

		for (const key of shown) {
			if (!isDiff)
				add(`${key} %`, sides => sides[side][key], value => percentText(value, whole));
			add(prefix + key, sides => sides[side][key], amount);
		}
		if (column % 2)
			return;
		add(prefix + profile.columns[column + 1].name, sides => sides[side].count, countText);
		for (const key of tree.hasCalls ? shown : [])
			add(`${prefix}${key}/call`, sides => sides[side][key] / (sides[side].count || NaN), amount);
	});
	return fields;
}
