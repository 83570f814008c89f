// The print-and-play kit. Whatever has a true size comes with its place on the page, in millimetres.
#import "style.typ": *
#import "parts.typ": parts
#import "kit-things.typ": *

#show: styled
#set text(size: if is-narrow { 9pt } else { 10pt })

#let kit = data.kit
#let (side-margin, end-margin) = kit.margins.map(each => each * 1mm)
#let full-width = page-width - 2 * side-margin
#let counter-size = kit.counter * 1mm
#let bleed = 1mm

#let scale-check(room) = {
  let length = words.scale_length
  at(0pt, 2mm, line(length: length * 1mm, stroke: 0.6pt + ink))
  for n in range(0, length + 1, step: 5) {
    let height = if calc.rem(n, 10) == 0 { 2mm } else { 1mm }
    at(n * 1mm, 2mm - height, line(angle: 90deg, length: height, stroke: 0.4pt + ink))
  }
  at(length * 1mm + 2mm, 0.3mm, lettered(words.scale_check, 7.5pt, room - length * 1mm - 2mm))
}

// A page's title, its number and the scale check. `part` lets the list of contents find it.
#let sheet(part, title, size: data.page, ..options, body) = {
  let (width, height) = size.map(each => each * 1mm)
  let across = width - 2 * side-margin
  let frame = context {
    set text(fill: grey, hyphenate: false)
    [#metadata(part)<part>]
    let head(side, share, size, body) = at(side-margin, 6mm, box(width: across, height: 4mm, align(side + bottom, lettered(body, size, share * across))))
    if title != "" {
      head(start, 0.66, 13pt, text(fill: accent, weight: "bold", title))
      head(end, 0.31, 9pt, data.title)
    }
    at(side-margin, height - 10mm, scale-check(across - 12mm))
    at(side-margin, height - 9.7mm, box(width: across, align(right, text(size: 8pt, counter(page).display("1 / 1", both: true)))))
  }
  page(width: width, height: height, margin: (x: side-margin, y: end-margin), foreground: frame, ..options, body)
}

#let subheading(title) = block(above: 1.5em, below: 0.7em, sticky: true, text(size: 12pt, weight: "bold", fill: accent, title))
#let bookmark(title) = place(hide(heading(level: 1, text(size: 1pt, title))))

// A cross lies on the line of the cut, so half of it is cut off and the part beneath completes it.
#let seam(tile, edge, width, height) = {
  let (inset, is-upright) = (tile.overlap * 1mm / 2, edge in ("left", "right"))
  let level = (left: inset, top: inset, right: width - inset, bottom: height - inset).at(edge)
  let length = if is-upright { height } else { width }
  let point(along, aside) = if is-upright { (level + aside, along) } else { (along, level + aside) }
  for along in tile.crosses.at(if is-upright { 1 } else { 0 }) {
    let (x, y) = point(along * 1mm, 0pt)
    at(x - 1.5mm, y - 1.5mm, circle(radius: 1.5mm, stroke: 0.3pt + ink))
    at(x - 2.5mm, y, line(length: 5mm, stroke: 0.3pt + ink))
    at(x, y - 2.5mm, line(length: 5mm, angle: 90deg, stroke: 0.3pt + ink))
  }
  if edge in ("left", "top") {
    for (tip, way) in ((-0.5mm, -1), (length + 0.5mm, 1)) {
      at(0pt, 0pt, polygon(fill: ink, point(tip, 0pt), point(tip + way * 2.5mm, -0.9mm), point(tip + way * 2.5mm, 0.9mm)))
    }
  }
  let (x, y) = point(length / 2, (inset + 2.4mm) * if edge in ("left", "top") { -1 } else { 1 })
  at(x - 4mm, y - 2mm, box(width: 8mm, height: 4mm, align(center + horizon, text(size: 8pt, fill: accent, strong(str(tile.at(edge)))))))
}

#let drawn(thing, width, height) = (
  counter: () => counter-face(thing.face, width),
  card: () => card(thing.card, width, height),
  "card back": () => card-back(thing.deck, width, height),
  base: () => base(thing, width, height),
  picture: () => image(thing.file, width: width),
  scenery: () => {
    at(0pt, 0pt, image(thing.file, width: width, height: height, fit: "stretch"))
    let (long, short) = (calc.max(width, height), calc.min(width, height))
    let name = box(fill: white, radius: 1mm, inset: 1mm, lettered(strong(thing.title), calc.min(13pt, short / 2.2), long * 0.7))
    place(center + horizon, rotate(if height > 2 * width { -90deg } else { 0deg }, reflow: true, box(width: long, align(center, name))))
  },
  tile: () => {
    at(0pt, 0pt, image(thing.file, width: width, height: height, fit: "stretch"))
    for edge in ("left", "top", "right", "bottom").filter(each => thing.at(each) > 0) { seam(thing, edge, width, height) }
  },
).at(thing.is)()

#let placed(own) = sheet(own.part, own.title, size: own.size, if "things" in own {
  if "two-sided" in own [#metadata("two-sided")<part>]
  let put(edges, body) = {
    let (left, top, right, bottom) = edges.map(each => each * 1mm)
    let (width, height) = (right - left, bottom - top)
    at(left - side-margin, top - end-margin, box(width: width, height: height, body(width, height)))
  }
  bookmark(own.title)
  let counters = own.things.filter(each => each.is == "counter")
  for each in counters {
    put(each.box, (width, height) => at(-bleed, -bleed, rect(width: width + 2 * bleed, height: height + 2 * bleed, fill: fill-of(each.face))))
  }
  for each in own.things { put(each.box, drawn.with(each)) }
  // Small crosses at the corners guide a cut once the crop marks have gone with an earlier one.
  for (x, y) in counters.map(each => (0, 2).map(x => (1, 3).map(y => (each.box.at(x), each.box.at(y))))).flatten().chunks(2).dedup() {
    let (x, y) = (x * 1mm - side-margin, y * 1mm - end-margin)
    at(x - 0.7mm, y, line(length: 1.4mm, stroke: 0.25pt + ink))
    at(x, y - 0.7mm, line(length: 1.4mm, angle: 90deg, stroke: 0.25pt + ink))
  }
  for ((x, y), (across, down)) in own.marks {
    let point(gap) = ((x + across * gap) * 1mm - side-margin, (y + down * gap) * 1mm - end-margin)
    at(0pt, 0pt, line(start: point(1.4), end: point(3.8), stroke: 0.3pt + ink))
  }
} else {
  bookmark(own.title)
  if own.assembly != none {
    par(words.assembly)
    image(own.assembly, width: 100%)
  }
  if own.legend != none { block(above: 1.5em, image(own.legend, width: 100%)) }
})

#let pages-of(..wanted) = {
  let numbers = query(<part>).filter(each => each.value in wanted.pos()).map(each => each.location().page())
  if numbers != () { (numbers.first(), numbers.last()).dedup().map(str).join("–") }
}

#let badge(side, size) = box(fill: rgb(side.fill), inset: size / 5, radius: size / 6, baseline: size / 4, emblem(side, size, mark-of(side)))

// Each box has room for a marker.
#let track(own) = {
  let is-wordy = not own.is_of_turns or own.stops.any(each => each.lines.len() > 1 or each.lines.any(line => line.first() != none))
  let most = calc.max(1, calc.floor(full-width / calc.max(counter-size + 3mm, if is-wordy { 37mm } else { 0mm })))
  let rows = calc.ceil(own.stops.len() / most)
  let count = if rows > 1 and most >= 5 and not is-wordy { calc.quo(most, 5) * 5 } else { calc.ceil(own.stops.len() / rows) }
  subheading(own.title)
  set par(justify: false, leading: 0.4em, spacing: 0.55em)
  for row in own.stops.chunks(count) {
    let lines(stop) = stop.lines.map(((side, line)) => par(hanging-indent: if side == none { 0pt } else { 4mm }, {
      if side != none { badge(side, 2mm) + " " + strong(side.name + ": ") }
      line
    }))
    block(above: 0pt, below: 2mm, breakable: row.any(each => each.lines.len() > 12), grid(
      columns: (calc.min(full-width / count, calc.max(counter-size + 3mm, 64mm)),) * row.len(),
      stroke: 0.7pt + ink,
      inset: 1.6mm,
      fill: (_, y) => if y == 0 { tint },
      ..row.map(stop => text(size: if own.is_of_turns { 14pt } else { 11pt }, strong(stop.title))),
      ..row.map(stop => text(size: 8.5pt, lines(stop).join()) + block(height: counter-size, spacing: 0pt)),
    ))
  }
}

#let contents = context table(
  columns: (auto, 1fr, auto),
  align: (start, start, end),
  inset: (x: 0.4em, y: 0.5em),
  stroke: (_, y) => (bottom: if y == 0 { 0.6pt + ink } else { 0.3pt + hairline }),
  ..words.head.map(each => text(fill: grey, each)),
  ..words.contents.filter(((part, ..)) => pages-of(part) != none).sorted(key: ((part, ..)) => int(pages-of(part).split("–").first())).map(((part, title, what)) => (strong(title), what, pages-of(part))).flatten(),
)

#let cover(contents) = {
  set par(justify: false)
  block(above: 0pt, below: 0.9em, text(weight: "bold", fill: accent, fitted(data.title, if is-narrow { 20pt } else { 28pt })))
  block(width: 100%, stroke: (bottom: 1.2pt + accent), inset: (bottom: 8pt), {
    text(size: 13pt, style: "italic", (data.subtitle, data.edition).filter(each => each != "").join(" · "))
  })
  contents
  subheading(words.printing)
  par(words.actual_size)
  if kit.two-sided != () { context par(words.two_sides.replace("{pages}", pages-of("two-sided"))) }
  for note in words.notes { par(note) }
  if kit.samples != () {
    subheading(words.reading)
    par(kit.sides.map(side => [#badge(side, 2.6mm)~#side.name]).join(h(1.5em) + " "))
    let size = if is-narrow or kit.samples.len() > 4 { 18mm } else { 24mm }
    grid(columns: (size, size, 1fr), gutter: 3mm, align: horizon, ..kit.samples.map(each => (
      counter-face(each.front, size), if each.back != each.front { counter-face(each.back, size) } else { [] }, each.lines.join(linebreak()),
    )).flatten())
  }
  for notice in data.notices { block(above: 1.5em, text(size: 8.5pt, fill: grey, phrase(notice))) }
}

// The tracks share the cover if there is room, and if something else can go behind it.
#context {
  let (title, tracks) = (words.contents.first().at(1), kit.tracks.map(track).join())
  // The list of contents cannot be measured before its pages are known, so the cover is measured without it.
  let rows = ((kit.two-sided + kit.one-sided).map(each => each.part) + data.sections.map(each => each.anchor.split("-").first())).dedup()
  let height = measure(cover([]) + tracks, width: full-width).height + (rows.len() + 3) * 2em.to-absolute()
  let is-shared = kit.tracks != () and (kit.opening != none or kit.two-sided == ()) and height < page-height - 2 * end-margin
  sheet("cover", "", cover(contents) + if is-shared [#metadata("tracks")<part>#bookmark(title)#tracks])
  let is-apart = kit.tracks != () and not is-shared
  if is-apart { sheet("tracks", title, bookmark(title) + tracks) }
  let opening = kit.one-sided.filter(each => each.part == kit.opening and not is-apart)
  for each in opening { placed(each) }
  // Fronts must fall on odd pages.
  context {
    let pages = query(<part>).filter(each => each.value in ("cover", "tracks")).map(each => each.location().page())
    if kit.two-sided != () and calc.odd(pages.dedup().len() + opening.len()) {
      sheet("blank", "", align(center + horizon, text(fill: grey, words.blank)))
    }
  }
  for each in kit.two-sided + kit.one-sided.filter(each => each not in opening) { placed(each) }
}

// Typst fills one column before the next, so what is short enough is shared out here, as evenly as it can be.
#let shared(nodes, count) = {
  let height(body) = measure(body, width: (full-width - (count - 1) * 5mm) / count).height
  let heights = nodes.map(each => height(parts((each,))) + 2.5mm)
  let breaks = range(1, nodes.len()).filter(at => not nodes.at(at - 1).at("leads", default: false))
  let cuts = if count == 2 { breaks.map(at => (at,)) } else {
    breaks.map(first => breaks.filter(at => at > first).map(at => (first, at))).sum(default: ())
  }
  let pieces(items, cut) = (0, ..cut, items.len()).windows(2).map(ends => items.slice(..ends))
  if cuts == () { return none }
  let best = cuts.sorted(key: cut => calc.max(..pieces(heights, cut).map(array.sum))).first()
  let columns = pieces(nodes, best).map(parts.with(gap: 1.1em))
  (columns: columns, height: calc.max(..columns.map(height)))
}

// What follows a plan is set in columns: in three, or under a slightly smaller plan, if that keeps the sheet to one page.
#for section in data.sections {
  sheet(section.anchor.split("-").first(), section.title, {
    bookmark(section.title)
    show "□": box(width: 3mm, height: 3mm, baseline: 0.5mm, inset: 0.25mm, rect(width: 100%, height: 100%, stroke: 0.5pt + ink))
    let plan = section.body.position(each => each.is == "figure")
    set text(size: if plan == none and not is-narrow { 11pt } else { 9.5pt })
    let count = if plan == none { section.body.len() } else { plan + 1 }
    let (opening, rest) = (section.body.slice(0, count), section.body.slice(count)).map(parts.with(gap: 1.1em))
    // Measuring is slow, and what is long takes several pages anyway.
    let length = section.body.slice(count).map(each => 1 + each.at("rows", default: ()).len()).sum(default: 0)
    if is-narrow or length == 0 { opening + rest } else if length > 120 { opening + columns(2, gutter: 5mm, rest) } else {
      context {
        let (nodes, plan-height) = (section.body.slice(count), measure(opening, width: full-width).height)
        let room = page-height - 2 * end-margin - plan-height - 4mm
        let splits = if nodes.len() > 30 { () } else { (2, 3).map(shared.with(nodes)).filter(each => each != none) }
        let best = splits.find(each => each.height < room)
        if best == none { best = splits.sorted(key: each => each.height).find(each => each.height < room + 0.12 * plan-height) }
        if best == none {
          opening
          if nodes.len() == 1 { rest } else { columns(2, gutter: 5mm, rest) }
        } else {
          let share = calc.min(1, 1 + (room - best.height) / plan-height)
          if share == 1 { opening } else { align(center, scale(share * 100%, reflow: true, block(width: full-width, align(start, opening)))) }
          grid(columns: (1fr,) * best.columns.len(), gutter: 5mm, ..best.columns)
        }
      }
    }
  })
}
