version: 1
name: Garden wars
objects:
  - {name: Gnome, text: A beard., power: 3, range: 45 mm, size: 6, hit_points: 4, move: 2, copies: 12, doodle: wizard, tag: Elf}
modifiers:
  - {name: Fishing rod, range: 3}
attacks:
  - {name: Hosepipe, power: 2}
defences:
  - {name: Hedge, power: 2}
