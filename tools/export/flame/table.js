// SPDX-License-Identifier: GPL-2.0
// The sortable table of functions.

// A browser takes seconds to lay out all of a kernel's functions.
const TABLE_STEP = 100;

// Names get into the page only here and on the canvas, so only ever as text.
function append(parent, tag, text = "") {
	const element = parent.appendChild(document.createElement(tag));

	element.textContent = text;
	return element;
}

class FunctionTable {
	constructor(element, onPick) {
		this.head = element.querySelector("thead tr");
		this.body = element.querySelector("tbody");
		this.more = element.querySelector("#more");
		this.onPick = onPick;
		this.more.onclick = () => this.fill(this.body.rows.length + 10 * TABLE_STEP);
	}

	load(rows, fields) {
		this.rows = rows;
		this.fields = fields;
		this.head.replaceChildren();
		[...fields.map(field => field.name), "function"].forEach((name, index) => {
			const cell = append(this.head, "th");

			append(cell, "button", name);
			cell.onclick = () => {
				this.sort(index, index === this.sorted ? !this.rising : index === fields.length);
				this.fill(TABLE_STEP);
			};
		});
		this.sort(0, false);
	}

	sort(index, rising) {
		const field = this.fields[index], sign = rising ? 1 : -1;

		for (const row of this.rows)
			row.key = field ? field.value(row.sides) || 0 : row.label;
		this.rows.sort((a, b) => sign * ((a.key > b.key) - (a.key < b.key)));
		[...this.head.cells].forEach((cell, i) =>
			cell.setAttribute("aria-sort", i !== index ? "none" : rising ? "ascending" : "descending"));
		this.sorted = index;
		this.rising = rising;
	}

	// matches is by frame, or null for all.
	filter(matches) {
		this.matches = matches;
		this.fill(TABLE_STEP);
	}

	mark(focus) {
		this.focus = focus;
		for (const line of this.body.rows)
			line.classList.toggle("focused", line.frame === focus);
	}

	fill(limit) {
		const rows = this.rows.filter(row => !this.matches || this.matches[row.frame]);

		this.body.replaceChildren();
		for (const row of rows.slice(0, limit)) {
			const line = append(this.body, "tr");

			this.fields.forEach(field => append(line, "td", field.text(row.sides)));
			append(line, "td", row.label);
			line.frame = row.frame;
			line.onclick = () => this.onPick(row.frame);
		}
		this.mark(this.focus);
		this.more.hidden = rows.length <= limit;
		this.more.textContent = `${countText(rows.length - limit)} more functions`;
	}
}
