// The body of the quick reference: the turn and the actions across the page, the small tables in columns of even
// height, and then the tables that are too wide for a column. It takes the largest type that fits the fewest pages.
#import "style.typ": *
#import "chart.typ": is-wider
#import "parts.typ": parts

#let gutter = 5mm
// Sizes of type and numbers of columns, best first.
#let choices = ((10.5pt, 2), (10pt, 2), (9.5pt, 2), (9pt, 2), (9pt, 3), (8.5pt, 2), (8.5pt, 3), (8pt, 2), (8pt, 3))
#let running-on = 9pt // for a sheet that needs more than two pages
#let across = ("turn", "actions")
#let ledgers = ("modifiers", "routes", "numbers")

#let sized(size, body) = {
  set text(size: size)
  set par(leading: 0.42em, spacing: 0.55em)
  set enum(spacing: 0.5em)
  show emph: set text(fill: accent)
  body
}

#let title(section) = block(
  sticky: true,
  breakable: false,
  width: 100%,
  above: 0pt,
  below: 0.55em,
  stroke: (bottom: 0.7pt + accent),
  inset: (top: 0.25em, bottom: 0.3em),
  {
    show heading: it => text(size: 0.82em, weight: "bold", fill: accent, hyphenate: false, it.body)
    heading(level: 1, section.title + [#metadata(none)#label(section.anchor)])
  },
)

#let charts(node) = if node.is == "chart" { (node,) } else { node.at("body", default: ()).map(charts).flatten() }

// A section's parts in the groups that stay together. A note or a picture goes with the table before it.
#let groups(section) = if section.anchor in across { (section.body,) } else {
  section.body.fold((), (found, node) => {
    if section.anchor in ledgers { node.insert("is-ledger", true) }
    if node.is in ("paragraph", "figure") and found != () { found.slice(0, -1) + (found.last() + (node,),) } else { found + ((node,),) }
  })
}

// Where each of `count` columns ends, so that the tallest is as short as it can be.
#let level(heights, count) = {
  if count == 1 or heights.len() < 2 { return (tallest: heights.sum(default: 0pt), breaks: ()) }
  range(1, heights.len()).rev().map(at => {
    let rest = level(heights.slice(at), count - 1)
    (tallest: calc.max(heights.slice(0, at).sum(), rest.tallest), breaks: (at, ..rest.breaks.map(each => at + each)))
  }).sorted(key: each => each.tallest).first()
}

// The blocks above the columns, in them and below them, each with its height.
#let arranged(width, count, size) = {
  let column = (width - (count - 1) * gutter) / count
  let height(body, width) = measure(sized(size, body), width: width).height
  let is-wide(nodes) = {
    let own = nodes.map(charts).flatten()
    let body = parts(nodes, gap: 0.8em)
    own.any(each => is-wider(each, column, size: size)) or (
      own.any(each => each.columns.len() > 4) and height(body, column) > 1.3 * height(body, width)
    )
  }
  let found = (above: (), within: (), below: ())
  for section in data.sections {
    let all = groups(section)
    let places = all.map(nodes => if section.anchor in across { "above" } else if is-wide(nodes) { "below" } else { "within" })
    let first = places.position(each => each != "below")
    for (at, (nodes, place)) in all.zip(places).enumerate() {
      let body = if at == (if first == none { 0 } else { first }) { title(section) } + parts(nodes, gap: 0.8em)
      let tall = height(body, if place == "within" { column } else { width })
      let whole = block(width: 100%, spacing: size, breakable: tall > 0.4 * page-height, body)
      found.at(place).push((body: whole, height: tall + size))
    }
  }
  (..found, count: count, size: size)
}

#let total(blocks) = blocks.map(each => each.height).sum(default: 0pt)
#let bodies(blocks) = blocks.map(each => each.body).join()

// `blocks` in columns that are no taller than `room`, or none.
#let in-columns(blocks, plan, room) = if total(blocks) / plan.count <= room {
  let (tallest, breaks) = level(blocks.map(each => each.height), plan.count)
  let cells = (0, ..breaks, blocks.len()).windows(2).map(((start, end)) => bodies(blocks.slice(start, end)))
  if tallest > room { none } else if blocks == () { [] } else {
    block(spacing: plan.size, grid(columns: (1fr,) * plan.count, column-gutter: gutter, ..cells))
  }
}

// The whole sheet on one side or two, or none. The last block on a page needs no space below it.
#let on-sides(plan, sides, room) = {
  let first = room + plan.size - total(plan.above)
  if sides == 1 {
    let body = in-columns(plan.within, plan, first - total(plan.below))
    return if body != none { bodies(plan.above) + body + bodies(plan.below) }
  }
  for count in range(plan.within.len() + 1).rev() {
    let front = in-columns(plan.within.slice(0, count), plan, first)
    if front == none { continue }
    let back = in-columns(plan.within.slice(count), plan, room + plan.size - total(plan.below))
    return if back != none { bodies(plan.above) + front + colbreak(weak: true) + back + bodies(plan.below) }
  }
}

#let reference(width, room) = {
  let usual = arranged(width, 2, running-on)
  // With far too much for two sides, no size is worth trying.
  if total(usual.above + usual.below) + total(usual.within) / 2 < 3 * room {
    for sides in (1, 2) {
      for (size, count) in choices.filter(((_, count)) => count == 2 or not is-narrow) {
        let body = on-sides(arranged(width, count, size), sides, room)
        if body != none { return sized(size, body) }
      }
    }
  }
  sized(running-on, bodies(usual.above + usual.below) + columns(2, gutter: gutter, bodies(usual.within)))
}
