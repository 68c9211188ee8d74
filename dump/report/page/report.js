// Sorting, searching and quicker tips. The page is whole without them.
"use strict";

const TIP_OWNERS = "[title], [data-tip], .marks > *, .edge";
const TIP_DISTANCE = 14;
const ROWS_AT_A_TIME = 200;

// A number, or null for a value that is unknown. A cell with a bar sorts by that.
function numberIn(text, bar) {
	const value = parseFloat(bar || text.replace(/,/g, ""));

	return Number.isNaN(value) ? null : value;
}

function sorted(items, keyOf, sign) {
	const entries = items.map(item => ({ item, key: keyOf(item) }));

	entries.sort((a, b) => {
		if (a.key === null || b.key === null) {
			return (a.key === null) - (b.key === null);
		}
		return sign * ((a.key > b.key) - (a.key < b.key));
	});
	return entries.map(entry => entry.item);
}

// Calls sort(column, isNumber, sign) when a header is chosen.
function addSortButtons(table, sort) {
	const headers = Array.from(table.tHead.rows[0].cells);

	for (const header of headers) {
		const button = document.createElement("button");
		const isNumber = header.matches(".number");

		button.append(...header.childNodes);
		header.append(button);
		header.addEventListener("click", () => {
			const order = header.getAttribute("aria-sort");
			const down = order ? order === "ascending" : isNumber;

			headers.forEach(other => other.removeAttribute("aria-sort"));
			header.setAttribute("aria-sort", down ? "descending" : "ascending");
			sort(header.cellIndex, isNumber, down ? -1 : 1);
			table.parentElement.scrollTop = 0;
		});
	}
}

function makeSortable(table) {
	const body = table.tBodies[0];

	addSortButtons(table, (column, isNumber, sign) => {
		const keyOf = ({ cells: { [column]: cell } }) => (isNumber
			? numberIn(cell.textContent, cell.style.getPropertyValue("--bar"))
			: cell.textContent.toLowerCase());

		body.replaceChildren(...sorted(Array.from(body.rows), keyOf, sign));
	});
}

// page_functions.c writes these: a line for each function, compressed and in base64.
async function unpackFunctions(packed) {
	const text = atob(packed);
	const bytes = new Uint8Array(text.length);

	for (let i = 0; i < text.length; i++) {
		bytes[i] = text.charCodeAt(i);
	}
	const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
	const lines = (await new Response(stream).text()).split("\n").slice(0, -1);

	return lines.map(line => {
		const [name, symbol, markup] = line.split("\t");

		return { name: name.toLowerCase(), symbol: symbol.toLowerCase(), markup };
	});
}

function functionSortKey(entry, column, isNumber) {
	if (column === 0) {
		return entry.name;
	}
	const cell = entry.markup.split("<td")[column + 1];
	const text = cell.replace(/(^|<)[^>]*>/g, "");
	const bar = /--bar:([^"]*)/.exec(cell);

	return isNumber ? numberIn(text, bar && bar[1]) : text.toLowerCase();
}

// A function of exactly that name comes before those whose names only contain it.
function search(entries, query) {
	const wanted = query.trim().toLowerCase();
	const words = wanted.split(/\s+/);
	const found = entries.filter(({ name, symbol }) =>
		words.every(word => name.includes(word)) || symbol.includes(wanted));
	const isExact = ({ name, symbol }) => wanted && (name === wanted || symbol === wanted);

	return found.filter(isExact).concat(found.filter(entry => !isExact(entry)));
}

// Only the rows that have been asked for are in the document.
class FunctionTable {
	constructor(section, entries) {
		this.entries = entries;
		this.table = section.querySelector("table");
		this.input = section.querySelector("input");
		this.output = section.querySelector("output");
		this.more = section.querySelector(".more");
		addSortButtons(this.table, (column, isNumber, sign) => {
			const keyOf = entry => functionSortKey(entry, column, isNumber);

			this.entries = sorted(entries, keyOf, sign);
			this.update();
		});
		this.input.addEventListener("input", () => this.update());
		this.more.addEventListener("click", () => this.showMore());
		section.querySelector(".search").hidden = false;
		section.querySelectorAll(".without-script").forEach(note => note.remove());
	}

	// The query is kept in the history, so that Back brings it and its rows back together.
	update(first) {
		this.found = search(this.entries, this.input.value);
		if (first && this.found.indexOf(first) >= ROWS_AT_A_TIME) {
			this.found = [first].concat(this.found.filter(entry => entry !== first));
		}
		this.output.textContent = [this.found, this.entries]
			.map(list => list.length.toLocaleString("en")).join(" of ");
		this.table.tBodies[0].replaceChildren();
		this.showMore();
		history.replaceState({ query: this.input.value }, "");
	}

	showMore() {
		const body = this.table.tBodies[0];
		const rows = this.found.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME);

		// pgodump escaped these rows as it does those in the page's own markup.
		// eslint-disable-next-line no-restricted-properties
		body.insertAdjacentHTML("beforeend", rows.map(entry => entry.markup).join(""));
		this.more.hidden = body.rows.length === this.found.length;
	}

	followLocation() {
		const id = location.hash.slice(1);
		const chosen = id.startsWith("function-") &&
			this.entries.find(entry => entry.markup.startsWith(`<tr id="${id}"`));

		if (history.state) {
			this.input.value = history.state.query;
		} else if (chosen) {
			this.input.value = "";
		}
		this.update(chosen);

		const row = chosen && document.getElementById(id);

		if (row) {
			row.classList.add("chosen");
			row.querySelectorAll(".short").forEach(showWholeName);
			row.tabIndex = -1;
			row.focus({ preventScroll: true });
			row.scrollIntoView({ block: "center", inline: "start" });
		}
	}
}

async function makeSearchable(section) {
	const entries = await unpackFunctions(section.querySelector("table").dataset.rows);
	const table = new FunctionTable(section, entries);

	addEventListener("popstate", () => table.followLocation());
	table.followLocation();
}

function openLinkedFlow() {
	const flow = document.querySelector(".flow:target");

	if (flow) {
		flow.open = true;
	}
}

function showWholeName(name) {
	name.textContent = tipText(name);
	name.classList.remove("short");
	delete name.dataset.tip;
}

// Whatever a click does, Enter does too.
function onChoice(element, action) {
	element.addEventListener("click", action);
	element.addEventListener("keydown", event => event.key === "Enter" && action(event));
}

function expandNames() {
	onChoice(document, event => {
		if (event.target.matches("span.short")) {
			event.preventDefault();
			showWholeName(event.target);
		}
	});
}

// The items are one stop for the Tab key, and the arrow keys move among them.
function makeNavigable(group, items) {
	const steps = {
		ArrowRight: 1, ArrowDown: 1, End: Infinity,
		ArrowLeft: -1, ArrowUp: -1, Home: -Infinity,
	};

	items.forEach((item, index) => item.setAttribute("tabindex", index ? -1 : 0));
	group.addEventListener("focusin", ({ target }) => {
		if (items.includes(target)) {
			items.forEach(item => item.setAttribute("tabindex", -1));
			target.setAttribute("tabindex", 0);
		}
	});
	group.addEventListener("keydown", event => {
		const shown = items.filter(item => !item.hidden);
		const at = shown.indexOf(event.target);
		const next = at + steps[event.key];

		if (at >= 0 && event.key in steps && !event.altKey) {
			event.preventDefault();
			shown[Math.max(0, Math.min(next, shown.length - 1))].focus();
		}
	});
}

function reachByKeyboard() {
	const within = (groups, selector, arrange = items => items) => {
		for (const group of document.querySelectorAll(groups)) {
			makeNavigable(group, arrange(Array.from(group.querySelectorAll(selector))));
		}
	};

	within(".map", "i");
	within(".flame", "div");
	within(".graph", ".edge");
	within(".graph, #hot-calls, #misses, #findings", ".position, td[title]");
	// The marks of the worst functions are drawn last.
	within(".marks", ":scope > *", marks => marks.reverse());
	document.querySelectorAll(".scroll").forEach(box => box.setAttribute("tabindex", 0));
}

// Takes the element's title over, so that the browser's slower tip does not show as well.
function tipText(element) {
	const title = element.querySelector(":scope > title");

	if (title) {
		element.dataset.tip = title.textContent;
		element.setAttribute("aria-label", title.textContent);
		title.remove();
	} else if (element.hasAttribute("title")) {
		element.dataset.tip = element.getAttribute("title");
		element.removeAttribute("title");
	}
	return element.dataset.tip;
}

function highlightFunction(number) {
	for (const mark of document.querySelectorAll(".pointed")) {
		mark.classList.remove("pointed");
	}
	if (number) {
		for (const mark of document.querySelectorAll(`[data-function="${number}"]`)) {
			mark.classList.add("pointed");
		}
	}
}

// Clicking a frame widens it and what it calls. The frames below it lead back.
function makeZoomable(flame) {
	const frames = Array.from(flame.children, element => ({
		element,
		start: Number(element.style.getPropertyValue("--start")),
		width: Number(element.style.getPropertyValue("--width")),
	}));
	const zoom = chosen => {
		for (const { element, start, width } of frames) {
			const left = Math.max(0, (start - chosen.start) / chosen.width);
			const right = Math.min(1, (start + width - chosen.start) / chosen.width);

			element.hidden = right - left < 1e-4;
			element.style.setProperty("--start", left);
			element.style.setProperty("--width", right - left);
		}
	};

	frames.forEach(frame => onChoice(frame.element, () => zoom(frame)));
	flame.classList.add("zoomable");
}

function showTips() {
	const tip = document.createElement("div");
	const show = target => {
		const owner = target.closest(TIP_OWNERS);

		tip.textContent = owner ? tipText(owner) : "";
		tip.hidden = !tip.textContent;
		highlightFunction(owner && owner.dataset.function);
	};
	const place = (x, top, bottom) => {
		const room = document.documentElement;
		const left = Math.min(x + TIP_DISTANCE, room.clientWidth - tip.offsetWidth);
		const below = bottom + TIP_DISTANCE;
		const above = Math.max(0, top - TIP_DISTANCE - tip.offsetHeight);

		tip.style.left = `${Math.max(0, left)}px`;
		tip.style.top = `${below + tip.offsetHeight < room.clientHeight ? below : above}px`;
	};
	const placeAtFocus = () => {
		if (document.activeElement.matches(":focus-visible")) {
			const box = document.activeElement.getBoundingClientRect();

			place(box.left, box.top, box.bottom);
		}
	};

	tip.id = "tip";
	tip.hidden = true;
	tip.setAttribute("role", "status");
	document.body.append(tip);
	// Not "mouseover", which also fires when the keyboard scrolls the page under the pointer.
	document.addEventListener("mousemove", event => {
		show(event.target);
		place(event.x, event.y, event.y);
	});
	document.addEventListener("focusin", event => {
		show(event.target);
		placeAtFocus();
	});
	document.addEventListener("scroll", placeAtFocus, true);
	addEventListener("keydown", event => event.key === "Escape" && show(document.body));
}

document.querySelectorAll("table.sortable").forEach(makeSortable);
document.querySelectorAll("#functions").forEach(makeSearchable);
document.querySelectorAll(".flame").forEach(makeZoomable);
addEventListener("hashchange", openLinkedFlow);
openLinkedFlow();
expandNames();
reachByKeyboard();
showTips();
