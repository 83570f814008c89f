// The body of the quick reference: the turn and the actions across the page, the small tables in columns of even
// height, and then the tables that are too wide for a column. It takes the largest type that fits the fewest pages.
#import "style.typ": *
#import "chart.typ": is-wider
#import "parts.typ": parts

#let gutter = 5mm
#let sizes = (10.5pt, 10pt, 9.5pt, 9pt, 8.5pt, 8pt)
#let running-on = 9pt // for a sheet that needs more than one page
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

// The best arrangement that fits `room`, with the breaks between its columns, or none.
#let on-one-page(width, room) = {
  for size in sizes {
    for count in if is-narrow { (2,) } else { (2, 3) } {
      let plan = arranged(width, count, size)
      let left = room + size - total(plan.above) - total(plan.below)
      // Far too much is not worth trying again in each size.
      if total(plan.within) / count - left > 1.5 * room { return none }
      if total(plan.within) / count > left { continue }
      let (tallest, breaks) = level(plan.within.map(each => each.height), count)
      if tallest <= left { return (..plan, breaks: breaks) }
    }
  }
}

#let reference(width, room) = {
  let plan = on-one-page(width, room)
  if plan == none {
    let plan = arranged(width, 2, running-on)
    return sized(running-on, bodies(plan.above + plan.below) + columns(2, gutter: gutter, bodies(plan.within)))
  }
  let ends = (0, ..plan.breaks, plan.within.len())
  let cells = ends.windows(2).map(((start, end)) => bodies(plan.within.slice(start, end)))
  sized(plan.size, {
    bodies(plan.above)
    if plan.within != () { block(spacing: plan.size, grid(columns: (1fr,) * plan.count, column-gutter: gutter, ..cells)) }
    bodies(plan.below)
  })
}
