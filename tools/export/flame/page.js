// SPDX-License-Identifier: GPL-2.0
// Ties the controls to the graph and the table.

const $ = selector => document.querySelector(selector);
const tree = new Tree([...document.querySelectorAll("script[type='application/json']")]
	.map(script => JSON.parse(script.textContent)));
const newest = tree.profiles[tree.profiles.length - 1], isDiff = tree.profiles.length > 1;
const graph = new Graph($("#graph"));
const table = new FunctionTable($("#functions"), frame => regrow(frame === boxes.view.focus ? null : frame));
let boxes, zoomed, matches, tipFields;

// In a diff the choice is between the sides, and else between the columns.
const shownColumn = () => isDiff ? 0 : $("#weight").selectedIndex;
const shownSide = () => isDiff ? $("#weight").selectedIndex : 0;
const labelOf = box => box.frame === null ? "all" : tree.frames[box.frame].label;

// A function has the same colour in every profile.
function ownColour({ kind, label }) {
	const hash = [...label].reduce((seed, letter) => (seed * 31 + letter.codePointAt(0)) % 9973, 0);
	const [hue, spread] = kind === "kernel" ? [14, 38] : kind === "module" ? [80, 60] : [200, 20];

	return `hsl(${hue + hash % spread} ${hue === 200 ? 35 : 85}% ${64 + hash % 11}%)`;
}

// Twice as slow is the deepest red, and twice as fast the deepest blue.
function changeColour(box) {
	const { ratio } = change(box.sides, "total", tree.hasCalls);
	const strength = Math.min(Math.abs(Math.log2(1 + ratio)), 1);

	return `hsl(${ratio > 0 ? 5 : 215} ${Math.min(400 * strength, 90)}% ${90 - 22 * strength}%)`;
}

function colourOf(box) {
	const frame = tree.frames[box.frame ?? 0];

	if (matches)
		return matches[box.frame] ? "#e879f9" : "#d9d4cf";
	return isDiff ? changeColour(box) : frame.colour ??= ownColour(frame);
}

function zoom(box) {
	zoomed = box;
	$("#tip").hidden = true;
	graph.show(boxes, box, shown => ({ label: labelOf(shown), colour: colourOf(shown) }));
}

function regrow(focus) {
	const inverted = $("#inverted").checked;

	boxes = new Boxes(tree, { inverted, tasks: $("#tasks").checked, focus, side: shownSide() });
	tipFields = fieldsOf(tree, shownColumn(), {
		keys: inverted ? ["total"] : ["total", "self"], compared: "total",
	});
	table.mark(focus);
	$("#graph").scrollTop = 0;
	zoom(boxes.root);
}

function search() {
	const input = $("#search"), side = shownSide();

	matches = null;
	input.setCustomValidity("");
	$("#matched").value = "";
	try {
		const pattern = new RegExp(input.value, "i");

		if (input.value)
			matches = tree.frames.map(frame => pattern.test(frame.label));
	} catch (error) {
		input.setCustomValidity(error.message);
		$("#matched").value = error.message;
	}
	if (matches)
		$("#matched").value = "Matched: " +
			percentText(tree.weightThrough(matches, side), tree.total[tree.tops[side]]);
	table.filter(matches);
}

function reweigh() {
	tree.weigh(shownColumn());
	table.load(tree.functions(), fieldsOf(tree, shownColumn(), {
		keys: ["self", "total"], compared: "self",
	}));
	search();
	regrow(boxes ? boxes.view.focus : null);
}

function showTip(event) {
	const spot = graph.spotAt(event), tip = $("#tip");
	const beside = (at, size, limit) => `${Math.max(at + 14 + size > limit ? at - 14 - size : at + 14, 0)}px`;

	tip.hidden = !spot;
	if (!spot)
		return;
	tip.replaceChildren();
	append(tip, "h2", spot.box ? labelOf(spot.box) : `${countText(spot.count)} too thin to draw`);
	if (boxes.view.inverted && spot.box && spot.box.first !== spot.box.frame)
		append(tip, "p", `${tree.frames[spot.box.first].label}, by this route:`);

	const figures = append(tip, "table");

	for (const field of spot.box ? tipFields : []) {
		const line = append(figures, "tr");

		append(line, "td", field.name);
		append(line, "td", field.text(spot.box.sides));
	}
	tip.style.left = beside(event.clientX, tip.offsetWidth, innerWidth);
	tip.style.top = beside(event.clientY, tip.offsetHeight, innerHeight);
}

function reset() {
	$("#search").value = "";
	search();
	regrow(null);
}

function describe() {
	const lines = tree.profiles.map((profile, side) =>
		profile.header.replace(/^# /gm, isDiff ? ["old: ", "new: "][side] : ""));

	if (isDiff)
		lines.push("Red is slower and blue is faster: for each call where both have calls, else in all.");
	$("#header").textContent = lines.join("");
	document.title = `kprof${isDiff ? " diff" : ""}: ${newest.host} ${newest.kernel}`;
	$("h1").textContent = document.title;
	for (const name of isDiff ? ["old", "new"] : newest.columns.map(column => column.name))
		append($("#weight"), "option", name);
	$("#weight").selectedIndex = isDiff ? 1 : newest.shown;
}

graph.canvas.onmousemove = showTip;
graph.canvas.onmouseleave = () => $("#tip").hidden = true;
graph.canvas.onclick = event => zoom(graph.spotAt(event)?.box ?? zoomed);
$("#weight").onchange = reweigh;
$("#inverted").onchange = $("#tasks").onchange = () => regrow(boxes.view.focus);
$("#reset").onclick = reset;
$("#search").oninput = () => {
	search();
	graph.paint();
};
onkeydown = event => {
	if (event.key === "Escape")
		reset();
};
onresize = () => zoom(zoomed);
describe();
reweigh();
