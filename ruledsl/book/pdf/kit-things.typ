// The things that are cut out of a kit: counters, bases and cards. Each fills the size that it is given.
#import "style.typ": *

#let words = data.kit.words
// Type on a counter is smaller only if a word would not fit otherwise.
#let least-type = 6pt

#let at(x, y, body) = place(top + left, dx: x, dy: y, body)

// Tries each of `options` in turn, and takes the first that fits. The last is made smaller until it does.
#let squeezed(width, height, options, alignment: center + horizon) = context {
  let needs(option) = {
    let (body, longest) = option
    let wide = calc.max(width, ..longest.map(each => measure(each).width))
    (wide, measure(block(width: wide, body)).height)
  }
  let chosen = options.find(each => needs(each).first() <= width and needs(each).last() <= height)
  block(width: width, height: height, spacing: 0pt, align(alignment, if chosen != none {
    block(width: width, chosen.first())
  } else {
    let (body, _) = options.last()
    let (wide, high) = needs(options.last())
    wide *= calc.max(1, calc.sqrt(high / height * width / wide))
    let share = calc.min(width / wide, height / calc.max(1pt, measure(block(width: wide, body)).height))
    place(alignment, scale(share * 100%, reflow: true, block(width: wide, body)))
  }))
}

// One line, as large as `size` if there is room.
#let lettered(body, size, width) = context {
  let own = size * calc.min(1, width / calc.max(0.1pt, measure(text(size: size, body)).width) * 0.99)
  box(text(size: own, body))
}

#let longest(words, ..style) = words.replace("-", "- ").split(" ").map(each => text(..style, each))

#let emblem(side, size, fill) = box(width: size, height: size, if side.letters != "" {
  place(center + horizon, lettered(text(fill: fill, weight: "bold", top-edge: "cap-height", side.letters), 1.3 * size, 1.2 * size))
} else {
  let shape(..corners) = polygon(fill: fill, ..corners.pos().map(((x, y)) => (x * size, y * size)))
  let (near, far) = (0.34, 0.66)
  let spike(n) = (calc.sin, calc.cos).map(f => 0.53 - f(n * 36deg) * if calc.even(n) { 0.55 } else { 0.23 })
  at(0pt, 0pt, (
    disc: () => circle(radius: size / 2, fill: fill),
    diamond: () => shape((0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)),
    triangle: () => shape((0.5, 0.04), (1, 0.94), (0, 0.94)),
    square: () => shape((0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)),
    cross: () => shape(
      ..((near, 0), (far, 0), (far, near), (1, near), (1, far), (far, far)),
      ..((far, 1), (near, 1), (near, far), (0, far), (0, near), (near, near)),
    ),
    star: () => shape(..range(10).map(spike)),
    ring: () => move(dx: 0.1 * size, dy: 0.1 * size, circle(radius: size * 0.4, stroke: size * 0.2 + fill)),
    bar: () => shape((0, near), (1, near), (1, far), (0, far)),
  ).at(side.emblem)())
})

#let fill-of(face) = if face.side != none { rgb(face.side.fill) } else if face.colour != "" { rgb(face.colour) } else {
  if face.is_hidden { hairline } else { tint }
}
#let ink-of(face) = if face.side != none and face.side.solid { white } else { ink }
#let mark-of(side) = if side.solid { white } else { rgb(side.ink) }

// What is printed on a counter or a base. `u` is a sixteenth of a counter's side.
#let legend(face, width, height, u, is-base: false) = {
  set text(fill: ink-of(face), hyphenate: false, top-edge: "cap-height", bottom-edge: "baseline", number-type: "lining")
  set par(leading: 0.58 * u, spacing: 0pt, justify: false)
  let legible(size) = calc.max(size * u, least-type)
  let has-details = face.numbers != () or face.state != "" or face.steps != () or (face.traits != () and not is-base)
  let is-bare = face.side != none and not has-details
  let strip = if face.state != "" { 2.7 * u } else if face.side == none or is-bare or face.steps != () { 0pt } else { 2.1 * u }
  let foot = if face.numbers == () { 0pt } else { 3.1 * u }
  // A state takes the place of the side's name, and has its colours reversed. A long one takes the emblem's too.
  if strip > 0pt { context {
    let (paper, letters) = if ink-of(face) == white { (white, ink) } else { (ink, white) }
    let room = width - if face.has_facing { 2.6 * u } else { 0pt }
    let is-long = measure(text(size: least-type, weight: "bold", face.state)).width > room - 3 * u
    let left-of = if face.side == none or is-long { 0pt } else { 2.4 * u }
    room -= left-of
    let line(x, width, alignment, body, ..style) = at(x, 0pt, box(width: width, height: strip - 0.4 * u, ..style, align(alignment + horizon, body)))
    if left-of > 0pt { line(0pt, left-of, left, emblem(face.side, 1.8 * u, mark-of(face.side))) }
    if face.state == "" { line(left-of, room, left, lettered(face.side.name, legible(1.9) / 0.99, room)) } else {
      let state = lettered(text(fill: letters, weight: "bold", face.state), legible(2.3), room - 0.4 * u)
      line(left-of, room, center, state, fill: paper, radius: 0.4 * u)
    }
  } }
  if face.has_facing {
    at(width - 2.2 * u, 0pt, polygon(fill: ink-of(face), (1.1 * u, 0pt), (2.2 * u, 2.2 * u), (1.1 * u, 1.5 * u), (0pt, 2.2 * u)))
  }
  let (main, lesser) = if face.name != "" { (face.name, (face.title,)) } else { (face.title, ()) }
  let option(small, large, weight: "bold") = {
    let small = small.join(", ", default: "")
    let (bold, plain) = ((size: legible(large), weight: weight), (size: legible(2), style: "italic"))
    let body = stack(spacing: 0.65 * u, ..(
      if is-bare { emblem(face.side, (large * 2 + 0.5) * u, mark-of(face.side)) },
      if face.steps != () and face.side != none { emblem(face.side, 1.8 * u, mark-of(face.side)) },
      if face.is_hidden and not is-bare { text(size: large * u * 1.5, weight: "bold", "?") },
      if main != "" { text(..bold, main) },
      if small != "" { text(..plain, small) },
    ).filter(each => each != none))
    (body, longest(main, ..bold) + longest(small, ..plain))
  }
  // Sooner than shrink, it leaves out the small print that the unit card has.
  let wordings = (lesser + face.traits, lesser + face.telling, face.telling).dedup()
  let options = wordings.map(small => (3, 2.7, 2.4, 2).map(option.with(small))).join()
  options.push(option(face.telling, 2, weight: "regular"))
  at(0pt, strip, squeezed(width, height - strip - foot - 0.3 * u, options))
  if foot > 0pt {
    let blank = box(width: 0.8em, height: 0.7em, fill: white, stroke: 0.3pt + grey)
    let cells = face.numbers.map(each => if each.value == "" { blank } else { box(each.brief) })
    let row = text(weight: "bold", dir: ltr, cells.join(h(0.42em)))
    at(0pt, height - foot, box(width: width, height: foot - 0.1 * u, align(center + bottom, lettered(row, 4 * u, width))))
  }
}

#let counter-parts(face, size) = {
  let u = size / 16
  at(0pt, 0pt, rect(width: size, height: size, fill: fill-of(face), stroke: none))
  if face.is_marker {
    let line = if face.side == none { grey } else { mark-of(face.side) }
    at(u, u, rect(width: 14 * u, height: 14 * u, radius: 2.2 * u, stroke: 0.22 * u + line))
  }
  // The back of a counter that is turned looks the same every way up, or it would give the number away.
  if face.is_turned {
    for turn in if face.side == none { () } else { range(4) } {
      at(0pt, 0pt, rotate(turn * 90deg, box(width: size, height: size, inset: 1.6 * u, align(center + top, emblem(face.side, 4 * u, mark-of(face.side))))))
    }
    return
  }
  // A step is upright when its edge is at the top.
  for (turn, step) in face.steps.enumerate() {
    let number = text(size: 2.7 * u, weight: "bold", fill: ink-of(face), top-edge: "cap-height", step.brief)
    at(0pt, 0pt, rotate(turn * 90deg, box(width: size, height: size, inset: 0.7 * u, align(center + top, number))))
  }
  if face.steps != () { at(2.7 * u, 2.7 * u, rect(width: 10.6 * u, height: 10.6 * u, radius: u, stroke: 0.12 * u + ink-of(face))) }
  let (rim, own) = if face.steps != () { (3.1 * u, 0.82 * u) } else if face.is_marker { (1.7 * u, u) } else { (1.3 * u, u) }
  let (across, down) = (size - 2 * rim, size - 2 * rim - if face.steps != () { 0.6 * u } else { 0pt })
  at(rim, rim, box(width: across, height: down, legend(face, across, down, own)))
}
#let counter-face(face, size) = box(width: size, height: size, counter-parts(face, size))

// Only its rim has the side's full colour, which saves ink. A pale side's rim is broken.
#let base(thing, width, height) = {
  let (face, shape) = (thing.face, if thing.round { ellipse } else { rect })
  let rim = calc.min(width, height) / 25
  at(0pt, 0pt, shape(width: width, height: height, fill: fill-of(face).lighten(85%), stroke: 0.4pt + ink))
  if face.side != none {
    let line = (paint: rgb(face.side.ink), thickness: rim, dash: if face.side.solid { none } else { (2 * rim, rim) })
    at(rim, rim, shape(width: width - 2 * rim, height: height - 2 * rim, stroke: line))
    face.side.solid = false
  }
  let share = if thing.round { 0.64 } else { 0.82 }
  let (across, down) = (width * share, calc.min(height, width) * share)
  let u = calc.min(down / 14, 2.4mm)
  at((width - across) / 2, (height - down) / 2, box(width: across, height: down, legend(face, across, down, u, is-base: true)))
}

#let tick = box(width: 0.8em, height: 0.8em, baseline: 0.08em, stroke: 0.5pt + ink)
#let write-in = box(width: 1fr, height: 1em, stroke: (bottom: 0.4pt + grey))

// They keep their size whatever else the card has, and are larger on one that has nothing else.
#let numbers(card, width, u) = {
  let is-alone = (card.details, card.tables, card.tallies, card.states, card.rules, card.actions).all(each => each == ()) and card.text == ""
  let count = card.numbers.len()
  let in-a-row = if is-alone { if count < 3 { 1 } else { 2 } } else if count == 6 { 3 } else { 5 }
  let large = u * if is-alone and count < 7 { if count < 3 { 17 } else { 11 } } else if card.deck != "" and count < 4 { 9 } else { 5.5 }
  stack(spacing: u, ..card.numbers.chunks(in-a-row).map(row => {
    let room = width / row.len() - 1.6 * u
    grid(
      columns: (1fr,) * row.len(),
      align: center + horizon,
      fill: tint,
      stroke: (x: 2pt + white),
      inset: (y: large / if is-alone { 5.5 } else { 6.5 }),
      ..row.map(each => {
        let has-lines = measure(text(size: 2.5 * u, each.label)).width > room
        let lines = if has-lines { each.label.split(" ") } else { (each.label,) }
        stack(spacing: 0.8 * u, ..lines.map(line => lettered(text(fill: grey, line), u * if is-alone { 4.2 } else { 3 }, room)))
      }),
      ..row.map(each => {
        let unit = if each.value.starts-with(each.brief) { each.value.slice(each.brief.len()) }
        let number = if each.value == "" { hide("0") } else if unit == none { each.value } else { each.brief }
        lettered(strong(number) + text(size: calc.min(0.55 * large, 3.6 * u) / large * 1em, unit), large, room)
      }),
    )
  }))
}

// Rules are quoted whole at a `detail` of 2, named at 1, and only numbered at 0.
#let card-body(card, detail, width, u) = {
  set par(leading: 0.4em, spacing: 0.85em, justify: false)
  set block(spacing: 0.85em)
  if card.numbers != () { context numbers(card, width, u) }
  for each in card.details { par[#strong(each.label + ":") #if each.value == "" { write-in } else { each.value }] }
  for rows in card.tables {
    set text(size: 0.85em)
    table(
      columns: range(rows.first().len()).map(n => if n == if rows.first().len() > 3 { rows.first().len() - 1 } else { 0 } { 1fr } else { auto }),
      inset: (x: 0.3em, y: 0.3em),
      stroke: (_, y) => (bottom: if y == 0 { 0.6pt + ink } else { 0.3pt + hairline }),
      ..rows.first().map(strong),
      ..rows.slice(1).flatten(),
    )
  }
  for each in card.tallies {
    let boxes = each.boxes.map(n => box(inset: (x: 0.35em, y: 0.3em), baseline: 0.3em, stroke: 0.5pt + ink, n))
    par[#strong(each.label + ":") #if boxes == () [#each.start #write-in] else { boxes.join(" ") }]
    if boxes == () { for _ in range(1, each.lines) { block(width: 100%, height: 8 * u, spacing: 0pt, stroke: (bottom: 0.4pt + grey)) } }
  }
  if card.states != () { par(leading: 0.6em, card.states.map(each => box[#tick~#each]).join(h(0.6em) + " ")) }
  if card.text != "" { par(emph(card.text)) }
  let named(rule) = text(fill: accent, rule.number) + if rule.title != "" and (detail > 0 or rule.is_own) { "\u{a0}" + rule.title }
  let is-whole(rule) = (detail == 2 or rule.is_own) and rule.text != ""
  for rule in card.rules.filter(is-whole) { par[#strong(named(rule) + if rule.title != "" { "." }) #rule.text] }
  let cited = card.rules.filter(each => not is-whole(each) and card.actions.all(action => action.number != each.number))
  for (label, rules) in ((words.actions, card.actions), (words.see, cited)) {
    if rules != () { par[#strong(label + ":") #rules.map(named).join("; ")] }
  }
}

#let colour-of(deck) = if deck == "" { rgb("#45403a") } else {
  let stock = (accent, rgb("#1f4f6e"), rgb("#2f5a34"), rgb("#553473"), rgb("#7a5210"))
  stock.at(calc.rem(data.kit.decks.position(each => each == deck), stock.len()))
}

#let card(card, width, height) = {
  let u = calc.min(width / 63, height / 88, 1.4mm)
  let (rim, head) = (3 * u, 12 * u)
  let (across, down) = (width - 2 * rim, height - 2 * rim)
  let colour = if card.side != none { rgb(card.side.ink) } else { colour-of(card.deck) }
  at(rim, rim, rect(width: across, height: down, radius: 2 * u, stroke: 0.7pt + colour))
  at(rim, rim, rect(width: across, height: head, radius: (top: 2 * u), fill: colour))
  // A card that is held in a fan shows only its corner.
  let index = if card.deck != "" and card.numbers != () { card.numbers.first().brief } else { "" }
  let corner = if index == "" and card.side == none { 2 * u } else { 10 * u }
  set text(fill: white, hyphenate: false)
  let cornered(x, body) = at(x, rim, box(width: corner, height: head, align(center + horizon, body)))
  cornered(rim, lettered(strong(index), 7 * u, 8 * u))
  if card.side != none { cornered(width - rim - corner, emblem(card.side, 5 * u, white)) }
  let subtitle = ((if card.side != none { card.side.name }, card.subtitle).filter(each => each not in (none, ""))).join(" · ")
  at(rim + corner, rim + u, squeezed(across - 2 * corner, head - 2 * u, (5.2, 4.6, 3.9, 3.2).map(size => (
    par(leading: 1.5 * u, text(size: size * u, weight: "bold", card.title) + if subtitle != none {
      linebreak() + text(size: 2.8 * u, style: "italic", subtitle)
    }),
    longest(card.title, size: size * u, weight: "bold"),
  ))))
  set text(fill: ink)
  let sizes = ((3.4, 2), (3.15, 2), (2.9, 2), (2.65, 2), (3.15, 1), (2.8, 1), (3.15, 0), (2.8, 0), (2.5, 0))
  let options = sizes.map(((size, detail)) => (text(size: size * u, card-body(card, detail, across - 4 * u, u)), ()))
  at(rim + 2 * u, rim + head + 2 * u, squeezed(across - 4 * u, down - head - 4.5 * u, options, alignment: top + start))
}

// The same for every card of a deck. Its white rim hides a sheet that has slipped in the printer.
#let card-back(deck, width, height) = {
  let (u, accent) = (calc.min(width / 63, height / 88), colour-of(deck))
  for (rim, style) in ((4, (fill: accent)), (5.5, (stroke: 0.6pt + tint))) {
    at(rim * u, rim * u, rect(width: width - 2 * rim * u, height: height - 2 * rim * u, radius: 2 * u, ..style))
  }
  for share in (0.96, 0.8, 0.64) {
    let (x, y) = ((width / 2 - 5.5 * u) * share, (height / 2 - 5.5 * u) * share)
    at(width / 2 - x, height / 2 - y, polygon(stroke: 0.6pt + tint, (x, 0pt), (2 * x, y), (x, 2 * y), (0pt, y)))
  }
  let (across, down) = (width - 18 * u, 26 * u)
  at(9 * u, (height - down) / 2, rect(width: across, height: down, radius: 2 * u, fill: tint, stroke: 1pt + accent))
  at(11 * u, (height - down) / 2 + 2 * u, squeezed(across - 4 * u, down - 4 * u, (6, 5, 4, 3).map(size => (
    par(leading: 1.6 * u, text(size: size * u, weight: "bold", fill: accent, data.title) + linebreak() + text(size: 3.6 * u, emph(deck))),
    longest(data.title, size: size * u, weight: "bold"),
  ))))
}
