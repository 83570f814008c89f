// A sheet, which has no title page or contents: the quick reference, or a list of changes.
#import "style.typ": *
#import "parts.typ": parts
#import "reference.typ": reference

#show: styled

#let margin = if is-reference { 10mm } else if is-narrow { 12mm } else { 17mm }
#let gutter = 7mm
#let full-width = page-width - 2 * margin

#let small-print(pages) = {
  set text(size: if is-reference { 8pt } else { 7.5pt }, fill: grey)
  set par(leading: 0.4em)
  let notes = (data.edition, ..data.notices.map(phrase)).filter(each => each != "")
  grid(columns: (1fr, 3em), align: (start, end), notes.join(" · "), pages)
}
#let foot() = measure(small-print(none), width: full-width).height + 3mm

#let masthead = block(width: 100%, stroke: (bottom: 1.2pt + accent), inset: (bottom: 5pt), {
  set par(leading: 8pt)
  text(size: 17pt, weight: "bold", fill: accent, data.title)
  h(1em)
  h(1fr)
  box(text(size: 11pt, style: "italic", data.subtitle))
})

#let band(it) = block(
  sticky: true,
  breakable: false,
  width: 100%,
  above: 0.9em,
  below: 0.55em,
  fill: accent,
  inset: (x: 0.4em, y: 0.3em),
  text(size: 0.8em, weight: "bold", fill: white, hyphenate: false, it.body),
)

#show heading.where(level: 1): it => if is-reference { it } else { band(it) }

#let within(node) = (node, ..node.at("body", default: ()).map(within).flatten())

#let sized(size, body) = {
  set text(size: size)
  body
}

// The blocks of a list of changes, in order. A `solid` one moves to the next column whole, and a `wide` one spans the page.
#let pieces(count) = {
  let piece(node) = {
    let body = parts((node,), gap: 1.15em)
    let is-broad = count > 1 and within(node).any(each => each.at("columns", default: ()).len() > 4)
    (
      body: body,
      solid: within(node).any(each => each.is in ("chart", "figure")),
      wide: is-broad and measure(sized(9.5pt, body), width: full-width).height < 0.4 * page-height,
    )
  }
  data.preface.map(piece)
  for section in data.sections {
    let title = if section.number == "" { section.title } else { section.number + ". " + section.title }
    let head = heading(level: 1, title + [#metadata(none)#label(section.anchor)])
    let all = section.body.map(piece)
    let first = all.position(each => not each.wide)
    all.at(if first == none { 0 } else { first }).body = head + all.at(if first == none { 0 } else { first }).body
    all
  }
}

// Typst cannot report how many pages a text would take, so this simulates filling the columns, with a margin.
#let pages(count, size) = {
  let height(body, width) = measure(sized(size, body), width: width).height + size
  let (all, whole) = (pieces(count), page-height - 2 * margin - foot())
  let across = all.filter(each => each.wide).map(each => height(each.body, full-width) + size).sum(default: 0pt)
  let opening = whole - measure(masthead, width: full-width).height - 8pt - across
  let room(column) = (if column < count { opening } else { whole }) - 2 * size
  let (column, used) = (0, 0pt)
  for piece in all.filter(each => not each.wide) {
    let needed = height(piece.body, (full-width - (count - 1) * gutter) / count)
    if piece.solid and used + needed > room(column) and needed < 0.35 * whole { (column, used) = (column + 1, 0pt) }
    used += needed
    while used > room(column) { (column, used) = (column + 1, used - room(column)) }
  }
  calc.quo(column, count) + 1
}

// Layouts of a list of changes as columns and font size, best first. The last is the fallback.
#let choices = if is-narrow { ((1, 10pt),) } else { ((1, 10.5pt), (2, 10pt), (2, 9pt), (2, 9.5pt)) }

#let sheet(count, body) = {
  set columns(gutter: gutter)
  set page(
    width: page-width,
    height: page-height,
    margin: (rest: margin, bottom: margin + foot()),
    columns: count,
    footer-descent: 4mm,
    footer: context small-print(counter(page).display("1 / 1", both: true)),
  )
  place(top, scope: "parent", float: true, clearance: 8pt, masthead)
  body
}

#context if is-reference {
  let room = page-height - 2 * margin - foot() - measure(masthead, width: full-width).height - 9pt
  sheet(1, reference(full-width, room))
} else {
  let chosen = choices.slice(0, -1).find(((count, size)) => pages(count, size) == 1)
  let (count, size) = if chosen == none { choices.last() } else { chosen }
  sheet(count, sized(size, for piece in pieces(count) {
    if piece.wide { place(bottom, scope: "parent", float: true, clearance: 1em, piece.body) } else { piece.body }
  }))
}
