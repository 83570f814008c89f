// A sheet, which has no title page or contents: the quick reference, or a list of changes.
#import "style.typ": *
#import "parts.typ": parts, run-in

#show: styled

#let is-reference = data.sort == "reference"
#let margin = if is-reference { 10mm } else if is-narrow { 12mm } else { 17mm }
#let gutter = if is-reference { 4mm } else { 7mm }
#let gap = if is-reference { 0.8em } else { 1.15em }
#let full-width = page-width - 2 * margin

#let small-print(pages) = {
  set text(size: 7.5pt, fill: grey)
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

// Typst limits the nesting of blocks, so rules that are deeper than this are not indented further.
#let deepest = 8

// A rule of the reference, followed by the rules that affect it. Exceptions to those get a line beside them.
#let topic(node, barred: false, depth: 0) = {
  let own = node.body.filter(each => each.is != "article")
  if barred {
    let (title, inset) = (run-in((..node, heading: node.title)), (x: 0.4em, y: 0.35em))
    block(sticky: true, breakable: false, width: 100%, above: 0.9em, below: 0.5em, fill: tint, inset: inset, title)
    parts(own, gap: gap)
  } else {
    block(width: 100%, above: gap, below: 0.7em, parts(own, lead: run-in(node), gap: gap))
  }
  for each in node.body.filter(each => each.is == "article") {
    if depth >= deepest {
      topic(each, depth: depth)
      continue
    }
    block(
      width: 100%,
      above: 0.7em,
      below: 0.7em,
      inset: at-start(if barred { 0pt } else if depth > 3 { 0.2em } else { 0.7em }),
      outset: at-start(-0.1em),
      stroke: if not barred { at-start(0.6pt + hairline) },
      topic(each, depth: depth + 1),
    )
  }
}

#let within(node) = (node, ..node.at("body", default: ()).map(within).flatten())

#let sized(size, body) = {
  set text(size: size)
  set par(leading: 0.42em, spacing: 0.55em) if is-reference
  set list(spacing: 0.5em) if is-reference
  set enum(spacing: 0.5em) if is-reference
  body
}

// The blocks to set, in order. A `solid` one moves to the next column whole, and a `wide` one spans the page.
#let pieces(count) = {
  let piece(node, anchor: none) = {
    let body = if is-reference and node.is == "article" {
      topic(node, barred: anchor in ("taking", "tables", "tracks"))
    } else { parts((node,), gap: gap) }
    let is-broad = count > 1 and within(node).any(each => each.at("columns", default: ()).len() > 4)
    (
      body: body,
      solid: within(node).slice(0, if anchor == "taking" { 1 }).any(each => each.is in ("chart", "figure")),
      wide: is-broad and measure(sized(9.5pt, body), width: full-width).height < 0.4 * page-height,
    )
  }
  data.preface.map(piece)
  for section in data.sections {
    let title = if section.number == "" { section.title } else { section.number + ". " + section.title }
    let band = heading(level: 1, title + [#metadata(none)#label(section.anchor)])
    let all = section.body.map(piece.with(anchor: section.anchor))
    let first = all.position(each => not each.wide)
    all.at(if first == none { 0 } else { first }).body = band + all.at(if first == none { 0 } else { first }).body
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

// Layouts as columns, font size and sides of paper, best first. The last is the fallback. A narrow page is half a side.
#let choices = if is-reference {
  let count = if is-narrow { 2 } else { 3 }
  ((2, 10.5pt, 1), (2, 9.5pt, 1))
  (9.5pt, 9pt, 8.5pt, 8pt).map(size => (count, size, 1))
  (9.5pt, 9pt, 8.5pt, 8pt, 7.5pt, 7pt, 8.5pt).map(size => (count, size, 2))
} else if is-narrow { ((1, 10pt, 1),) } else { ((1, 10.5pt, 1), (2, 10pt, 1), (2, 9pt, 1), (2, 9.5pt, 1)) }

#context {
  let fits((count, size, sides)) = pages(count, size) <= sides * (1 + int(is-narrow))
  let chosen = choices.slice(0, -1).find(fits)
  let (count, size, _) = if chosen == none { choices.last() } else { chosen }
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
  sized(size, for piece in pieces(count) {
    if piece.wide { place(bottom, scope: "parent", float: true, clearance: 1em, piece.body) } else { piece.body }
  })
}
