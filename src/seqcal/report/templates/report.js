// Sorts tables, and saves tables and figures. The page reads as well without it.
"use strict";

const SVG = "http://www.w3.org/2000/svg";
const PAINT = [
  "fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "opacity", "font-family",
  "font-size", "font-weight", "text-anchor", "vector-effect",
];
const LATEX = {"\\": "\\textbackslash{}", "~": "\\textasciitilde{}", "^": "\\textasciicircum{}",
  "<": "\\textless{}", ">": "\\textgreater{}", "|": "\\textbar{}", "\u2212": "$-$", "\u2013": "--"};

const textOf = (node) => node.textContent.replace(/\s+/g, " ").trim();
const numberIn = (text) => parseFloat(text.replace("\u2212", "-").replace(/,(?=\d{3})/g, ""));

/** A table's rows, with a cell in each place that it spans. */
function gridOf(rows) {
  const grid = rows.map(() => []);
  rows.forEach((row, top) => {
    for (const cell of row.cells) {
      let left = 0;
      while (grid[top][left]) left++;
      for (const line of grid.slice(top, top + cell.rowSpan)) {
        for (let step = 0; step < cell.colSpan; step++) line[left + step] = cell;
      }
    }
  });
  return grid;
}

/** Rows stay under their group's heading, and cells without a number go last. */
function sortBy(table, heading, column) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of table.tHead.querySelectorAll("th")) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const isText = column === 0 || heading.classList.contains("text");
  const compare = (one, other) => {
    if (isText) return direction * one.localeCompare(other, "en", {numeric: true});
    const [a, b] = [one, other].map(numberIn);
    return isNaN(a) || isNaN(b) ? isNaN(a) - isNaN(b) : direction * (a - b);
  };
  for (const body of table.tBodies) {
    const rows = [...body.rows], grid = gridOf(rows);
    let group = 0;
    const keyed = rows.map((row, place) => {
      const heads = row.classList.contains("group");
      group += heads;
      return {row, group, heads, text: grid[place][column] ? textOf(grid[place][column]) : ""};
    });
    keyed.sort((a, b) => a.group - b.group || b.heads - a.heads || compare(a.text, b.text));
    body.append(...keyed.map(({row}) => row));
  }
}

function cellsOf(table) {
  const grid = gridOf([...table.rows]);
  return grid.map((line, row) => line.map((cell, column) => {
    const repeats = cell === line[column - 1] || cell === grid[row - 1]?.[column];
    return repeats ? "" : textOf(cell);
  }));
}

function asCsv(table) {
  // A spreadsheet would run a label that starts like a formula.
  const inert = (text) => /^[=+\-@]/.test(text) ? `'${text}` : text;
  const quoted = (text) => `"${inert(text).replaceAll('"', '""')}"`;
  return "\ufeff" + cellsOf(table).map((line) => line.map(quoted).join(",") + "\r\n").join("");
}

function asLatex(table) {
  const escaped = (text) => text.replace(/[\\~^<>|\u2212\u2013&%$#_{}]/g, (c) => LATEX[c] ?? `\\${c}`);
  // The braces keep a row that starts with [ or * from being read as part of the line break.
  const lines = cellsOf(table).map((line) => `{}${line.map(escaped).join(" & ")} \\\\`);
  lines.splice(table.tHead.rows.length, 0, "\\midrule");
  const columns = "l" + "r".repeat(cellsOf(table)[0].length - 1);
  const begin = ["% Needs \\usepackage{booktabs}.", `\\begin{tabular}{${columns}}`, "\\toprule"];
  return [...begin, ...lines, "\\bottomrule", "\\end{tabular}", ""].join("\n");
}

function drawn(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** A figure is panels of SVG among labels of HTML. This redraws both where they lie. */
function asSvg(figure) {
  const parts = [], origin = figure.getBoundingClientRect(), margin = 16;
  const end = {x: origin.left, y: origin.top};
  const placed = (box) => {
    [end.x, end.y] = [Math.max(end.x, box.right), Math.max(end.y, box.bottom)];
    return {x: box.left - origin.left + margin, y: box.top - origin.top + margin};
  };
  for (const panel of figure.querySelectorAll("svg")) {
    const copy = panel.cloneNode(true), box = panel.getBoundingClientRect();
    const copies = [copy, ...copy.querySelectorAll("*")];
    [panel, ...panel.querySelectorAll("*")].forEach((element, place) => {
      const style = getComputedStyle(element);
      copies[place].removeAttribute("style");
      for (const name of PAINT) copies[place].setAttribute(name, style.getPropertyValue(name));
    });
    const frame = {...placed(box), width: box.width, height: box.height, overflow: "visible"};
    for (const [name, value] of Object.entries(frame)) copy.setAttribute(name, value);
    parts.push(copy);
  }
  const walker = document.createTreeWalker(figure, NodeFilter.SHOW_TEXT), range = new Range();
  while (walker.nextNode()) {
    const node = walker.currentNode, style = getComputedStyle(node.parentElement);
    if (!textOf(node) || node.parentElement.closest("svg, figcaption, .saves")) continue;
    range.selectNode(node);
    const {x, y} = placed(range.getClientRects()[0]), size = parseFloat(style.fontSize);
    const font = {"font-size": size, "font-weight": style.fontWeight, "font-family": style.fontFamily};
    parts.push(drawn("text", {x, y: y + size, fill: style.color, ...font}, textOf(node)));
  }
  const size = {width: end.x - origin.left + 2 * margin, height: end.y - origin.top + 2 * margin};
  const paper = drawn("rect", {...size, fill: "white"});
  return new XMLSerializer().serializeToString(drawn("svg", size, paper, ...parts));
}

function button(label, action) {
  return Object.assign(document.createElement("button"), {textContent: label, onclick: action});
}

function saves(subject, formats) {
  const section = subject.closest("section");
  const number = [...section.querySelectorAll(subject.localName)].indexOf(subject) + 1;
  const bar = Object.assign(document.createElement("div"), {className: "saves"});
  for (const [label, [extension, write]] of Object.entries(formats)) {
    bar.append(button(label, () => {
      const href = URL.createObjectURL(new Blob([write(subject)]));
      const download = `${section.id}-${number}.${extension}`;
      Object.assign(document.createElement("a"), {href, download}).click();
      URL.revokeObjectURL(href);
    }));
  }
  return bar;
}

for (const table of document.querySelectorAll("table")) {
  gridOf([...table.tHead.rows]).at(-1).forEach((heading, column) => {
    const sorter = button("", () => sortBy(table, heading, column));
    sorter.append(...heading.childNodes);
    heading.append(sorter);
  });
  table.parentElement.after(saves(table, {CSV: ["csv", asCsv], LaTeX: ["tex", asLatex]}));
}
for (const figure of document.querySelectorAll("figure")) {
  figure.append(saves(figure, {SVG: ["svg", asSvg]}));
}
