// A sheet, which has no title page or contents: the quick reference, or a list of changes.
#import "style.typ": *
#import "parts.typ": parts

#show: styled

#let is-reference = data.sort == "reference"
#let margin = if is-reference { 10mm } else { 16mm }
#let gutter = if is-reference { 4mm } else { 7mm }
#let count = (if is-reference { 3 } else { 2 }) - int(is-narrow)
#let foot = 4mm

#set columns(gutter: gutter)
#set page(
  width: page-width,
  height: page-height,
  margin: (rest: margin, bottom: margin + foot),
  columns: count,
  footer: context {
    set text(size: 7.5pt, fill: grey)
    let small-print = (data.edition, ..data.notices.map(phrase)).filter(each => each != "").join(" · ")
    grid(columns: (1fr, auto), gutter: 1em, small-print, counter(page).display("1 / 1", both: true))
  },
)

#show heading.where(level: 1): it => block(
  sticky: true,
  breakable: false,
  width: 100%,
  above: 0.9em,
  below: 0.55em,
  fill: accent,
  inset: (x: 0.4em, y: 0.3em),
  text(size: 0.8em, weight: "bold", fill: white, hyphenate: false, it.body),
)

#let masthead = block(width: 100%, stroke: (bottom: 1.2pt + accent), inset: (bottom: 5pt), {
  text(size: 17pt, weight: "bold", fill: accent, data.title)
  h(1em)
  h(1fr)
  text(size: 11pt, style: "italic", data.subtitle)
})

#let body(size) = {
  set text(size: size)
  set par(leading: 0.42em, spacing: 0.5em) if is-reference
  let gap = if is-reference { 0.7em } else { 1.25em }
  parts(data.preface, gap: gap)
  for section in data.sections {
    let title = if section.number == "" { section.title } else { section.number + ". " + section.title }
    heading(level: 1, title + [#metadata(none)#label(section.anchor)])
    parts(section.body, gap: gap)
  }
}

#place(top, scope: "parent", float: true, clearance: 8pt, masthead)

// The reference takes the largest type that leaves it one sheet of paper, with some room for unbreakable parts.
#context {
  let width = (page-width - 2 * margin - (count - 1) * gutter) / count
  let room = count * (2 * (page-height - 2 * margin - foot) - 12mm) * 0.94
  let fits(size) = not is-reference or measure(body(size), width: width).height <= room
  body((9.5pt, 9pt, 8.5pt, 8pt, 7.5pt, 7pt).find(size => size == 7pt or fits(size)))
}
