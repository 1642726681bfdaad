"""A deck as a PDF: the rules, then the cards at true scale, with cut marks and a bar to check the scale by."""

import io
from dataclasses import dataclass, replace

from reportlab.lib.colors import black
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from calibration.marker_sheet import Paper
from cards.draw.deck import Deck
from cards.draw.doodles import doodles
from cards.draw.face import CardSize, Painter, draw_ruler
from cards.draw.forms import plain
from cards.draw.lettering import Lettering
from cards.draw.rules_sheet import draw_rules_sheet
from cards.draw.tags import check_tags
from cards.errors import CardsError
from engine.draw.cards import Card, in_play
from engine.draw.options import Options

# Eight poker-size cards make a block that fits both papers. Four or two bigger ones fill the same block.
BLOCK_MM = (177.8, 254.0)
CARD_SIZES = (CardSize(88.9, 63.5), CardSize(127.0, 88.9), CardSize(177.8, 127.0))
CHECK_BAR_CM = 10
CHECK_BAR_FROM_BLOCK_MM = 5.0


@dataclass(frozen=True)
class Printed:
    pdf: bytes
    cards: int
    pages: int
    card_size: CardSize
    oversize: tuple[str, ...] = ()  # the cards whose rulers would not fit on the next size down


def print_deck(
    deck: Deck,
    options: Options,
    paper: Paper = Paper.A4,
    colour: bool = True,
    backs: bool = False,
    lettering: Lettering | None = None,
) -> Printed:
    """Instants are printed whatever the rules, and last, so that one printing serves every game."""
    check_printable(deck)
    cards = [card for card in in_play(deck.cards, replace(options, instants=True)) for _ in range(card.copies)]
    size, oversize = _card_size(cards)
    page, file = A4 if paper == Paper.A4 else LETTER, io.BytesIO()
    canvas = Canvas(file, pagesize=page, invariant=True, pageCompression=True)
    canvas.setTitle(f"Draw! {deck.name}")
    canvas.setCreator("inkref")
    canvas.setAuthor("")
    canvas.setViewerPreference("PrintScaling", "None")
    painter = Painter(canvas, lettering or Lettering(), deck, size, colour, scale=options.scale)
    sheet = _Sheet(painter, page)
    faces = [cards[first : first + sheet.holds] for first in range(0, len(cards), sheet.holds)]
    draw_rules_sheet(painter, cards[0], options, page)
    canvas.showPage()
    if backs:
        canvas.showPage()  # so that each page of faces starts a sheet
        canvas.beginForm("back")
        painter.back()
        canvas.endForm()
    for number, some in enumerate(faces, 1):
        sheet.faces(some, f"Sheet {number} of {len(faces)}")
        if backs:
            sheet.backs(len(some))
    pages = canvas.getPageNumber() - 1
    canvas.save()
    return Printed(file.getvalue(), len(cards), pages, size, oversize)


def check_printable(deck: Deck) -> None:
    check_tags(deck)
    for card, doodle in deck.doodles.items():
        if doodle != plain(card) and doodle not in doodles():
            cure = "Name a card of one of our decks, or leave it out."
            raise CardsError(f"Card {card!r}: there is no doodle called {doodle!r}. {cure}")


def _card_size(cards: list[Card]) -> tuple[CardSize, tuple[str, ...]]:
    """The smallest on which every ruler fits, and the cards that need it. Backs of mixed sizes would tell."""
    too_long: tuple[str, ...] = ()
    for size in CARD_SIZES:
        fits = {
            card.name: abs(card.range_cm) <= size.longest_range_cm and card.size_cm <= size.longest_size_cm
            for card in cards
        }
        if all(fits.values()):
            return size, too_long
        too_long = tuple(name for name in fits if not fits[name])
    raise CardsError(
        f"The rulers of {too_long[0]!r} do not fit on a card at true scale. The biggest card holds a range of "
        f"{size.longest_range_cm:g} cm and a size of {size.longest_size_cm:g} cm. Shorten them."
    )


class _Sheet:
    def __init__(self, painter: Painter, page: tuple[float, float]) -> None:
        self.painter, self.canvas, size = painter, painter.canvas, painter.size
        self.turned = BLOCK_MM[0] % size.width_mm > 1
        self.slot_mm = (size.height_mm, size.width_mm) if self.turned else (size.width_mm, size.height_mm)
        self.columns, self.rows = round(BLOCK_MM[0] / self.slot_mm[0]), round(BLOCK_MM[1] / self.slot_mm[1])
        self.holds = self.columns * self.rows
        self.corner = (page[0] - BLOCK_MM[0] * mm) / 2, (page[1] - BLOCK_MM[1] * mm) / 2

    def faces(self, cards: list[Card], caption: str) -> None:
        for index, card in enumerate(cards):
            self._go_to(*divmod(index, self.columns))
            self.painter.face(card)
            self.canvas.restoreState()
        self._margins(caption)
        self.canvas.showPage()

    def backs(self, count: int) -> None:
        for index in range(count):
            row, column = divmod(index, self.columns)
            self._go_to(row, self.columns - 1 - column)  # the sheet is turned over along its long edge
            self.canvas.doForm("back")
            self.canvas.restoreState()
        self.canvas.showPage()

    def _go_to(self, row: int, column: int) -> None:
        x_mm, y_mm = (column + self.turned) * self.slot_mm[0], (self.rows - 1 - row) * self.slot_mm[1]
        self.canvas.saveState()
        self.canvas.translate(self.corner[0] + x_mm * mm, self.corner[1] + y_mm * mm)
        self.canvas.rotate(90 * self.turned)

    def _margins(self, caption: str) -> None:
        canvas, (width, height) = self.canvas, BLOCK_MM
        canvas.translate(*self.corner)
        canvas.scale(mm, mm)
        canvas.setStrokeColor(black)
        canvas.setLineWidth(0.15)
        for x in (column * self.slot_mm[0] for column in range(self.columns + 1)):
            canvas.lines([(x, -1, x, -5), (x, height + 1, x, height + 5)])
        for y in (row * self.slot_mm[1] for row in range(self.rows + 1)):
            canvas.lines([(-1, y, -4, y), (width + 1, y, width + 4, y)])
        canvas.rotate(90)
        draw_ruler(canvas, 10, CHECK_BAR_FROM_BLOCK_MM, CHECK_BAR_CM, 10, black)
        advice = f'This bar must be {CHECK_BAR_CM} cm long. If it is not, print at 100%, not "fit to page".   {caption}'
        self.painter.lettering.write(canvas, advice, 14 + 10 * CHECK_BAR_CM, CHECK_BAR_FROM_BLOCK_MM + 0.4, 2.6, black)
