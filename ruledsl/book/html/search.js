// Searching narrows the page to the passages that have every word. The book reads and links without this script.
"use strict";

const field = document.getElementById("search");
const menu = document.querySelector("nav details");
const phone = matchMedia("(max-width: 50rem)");
const sections = [...document.querySelectorAll("main > section")];
const entries = [...menu.querySelectorAll("a")].map(link => ({ link, target: targetOf(link.hash) }));

function targetOf(hash) {
  return document.getElementById(decodeURIComponent(hash.slice(1)));
}

// Case, accents and the shape of quotes are ignored. The length stays, so that a match can be found again.
function folded(text) {
  return text.replace(/[^ -@[-~]/g, letter => {
    const plain = { "’": "'", "“": '"', "”": '"', "″": '"', "−": "-", "–": "-", "\u00a0": " ", "\u202f": " " }[letter];
    return plain ?? letter.normalize("NFD").toLowerCase()[0];
  });
}

function textsOf(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

const passages = [...document.querySelectorAll("main > section > :not(h2, dl, .index), dl > div")].map(element => ({
  element,
  text: folded(element.textContent),
  chapter: folded(element.closest("section").querySelector("h2")?.textContent ?? ""),
}));

// A passage is about its chapter, even where it does not say so. But some word must be its own.
function matches({ text, chapter }, words) {
  return words.some(word => text.includes(word)) && words.every(word => text.includes(word) || chapter.includes(word));
}

function highlight(found, words) {
  if (!window.Highlight) return;
  const marks = new Highlight();
  for (const node of found.flatMap(({ element }) => textsOf(element))) {
    const text = folded(node.data);
    for (const word of words.filter(each => each.length > 1)) {
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + word.length);
        marks.add(range);
      }
    }
  }
  CSS.highlights.set("found", marks);
}

function search() {
  const words = folded(field.value).split(/\s+/).filter(Boolean);
  const found = passages.filter(passage => matches(passage, words));
  const miss = (element, isMissed) => element.classList.toggle("missed", words.length > 0 && isMissed);
  for (const passage of passages) miss(passage.element, !found.includes(passage));
  for (const section of sections) miss(section, !found.some(({ element }) => section.contains(element)));
  for (const { link, target } of entries) miss(link.parentElement, target.closest(".missed") !== null);
  miss(document.querySelector("header"), true);
  document.getElementById("nothing").hidden = found.length > 0 || words.length === 0;
  highlight(found, words);
}

function clear() {
  field.value = "";
  search();
}

function follow() {
  const passed = entries.filter(({ target }) => target.offsetParent && target.getBoundingClientRect().top < 120).pop();
  if (passed?.link.hasAttribute("aria-current")) return;
  menu.querySelector("[aria-current]")?.removeAttribute("aria-current");
  passed?.link.setAttribute("aria-current", "location");
  if (!phone.matches) passed?.link.scrollIntoView({ block: "nearest" });
}

function fold() {
  menu.open = !phone.matches;
}

field.hidden = false;
field.addEventListener("input", () => {
  search();
  fold();
  scrollTo(0, 0);
});
// A link may lead to something that the search has hidden.
document.addEventListener("click", event => {
  if (!event.target.closest("a[href^='#']")) return;
  if (field.value) clear();
  fold();
});
addEventListener("hashchange", () => {
  if (!field.value) return;
  clear();
  targetOf(location.hash)?.scrollIntoView();
});
addEventListener("keydown", event => {
  if (event.key === "Escape") clear();
  if (event.key === "/" && event.target !== field) {
    event.preventDefault();
    field.focus();
  }
});
addEventListener("scroll", follow, { passive: true });
addEventListener("beforeprint", () => (menu.open = true));
addEventListener("afterprint", fold);
phone.addEventListener("change", fold);
fold();
