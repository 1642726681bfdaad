"""A playtest's chart: for each setting, how long games ran, how the seats did and how the cards did."""

from typing import Literal

from reportlab.graphics import renderPDF, renderSVG
from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Circle, Drawing, Line, Polygon, String
from reportlab.lib.colors import Color, HexColor, white

from inkref.lab.report import Estimate, Report
from inkref.lab.text import Finding

WIDTH, ROW_HEIGHT, HEADER_HEIGHT, PLOT_HEIGHT = 960, 230, 56, 150
MOST_BARS = 30
CARDS_SHOWN = 6  # at each end
INK, BLUE, RED, GREY = (HexColor(code) for code in ("#1b1f2a", "#1d4fb8", "#c22a1e", "#8a8f99"))


def chart(heading: str, findings: list[Finding], suffix: str) -> bytes:
    height = HEADER_HEIGHT + ROW_HEIGHT * len(findings)
    page = Drawing(WIDTH, height)
    page.add(Polygon([0, 0, WIDTH, 0, WIDTH, height, 0, height], fillColor=white, strokeColor=None))
    _write(page, 24, height - 28, heading, 15, bold=True)
    _write(page, 24, height - 44, "Lines are 95% confidence intervals. The dashed line is a fair share.", 10, GREY)
    longest = max((rounds for each in findings for rounds in each.report.games_by_rounds), default=1)
    for row, finding in enumerate(findings, 1):
        bottom, report = height - HEADER_HEIGHT - ROW_HEIGHT * row + 34, finding.report
        _write(page, 24, bottom + PLOT_HEIGHT + 30, finding.title, 12, BLUE, bold=True)
        if not report.median_rounds:
            _write(page, 24, bottom + PLOT_HEIGHT, "No game finished.", 10)
            continue
        fair = 1 / len(report.seat_shares)
        _write(page, 24, bottom + PLOT_HEIGHT + 12, f"Games by rounds (median {report.median_rounds.value:g})", 11)
        _lengths(page, 56, bottom, report, longest)
        _write(page, 360, bottom + PLOT_HEIGHT + 12, "Wins by seat", 11)
        seats = [(f"Seat {seat}", share, BLUE) for seat, share in enumerate(report.seat_shares, 1)]
        _intervals(page, 405, bottom, seats, fair)
        _write(page, 630, bottom + PLOT_HEIGHT + 12, "Wins when dealt: best and worst cards (* beyond chance)", 11)
        cards = report.cards[:CARDS_SHOWN] + report.cards[CARDS_SHOWN:][-CARDS_SHOWN:]
        rows = [
            (card.name, card.wins, BLUE) if card.verdict == "fair" else (f"* {card.name}", card.wins, RED)
            for card in cards
        ]
        _intervals(page, 740, bottom, rows, fair)
    file = renderPDF.drawToString(page) if suffix == ".pdf" else renderSVG.drawToString(page)
    return file.encode() if isinstance(file, str) else file


def _lengths(page: Drawing, left: int, bottom: int, report: Report, longest: int) -> None:
    per_bar = -(-longest // MOST_BARS)
    starts = range(1, longest + 1, per_bar)
    bars = VerticalBarChart()
    bars.x, bars.y, bars.width, bars.height = left, bottom, 270, PLOT_HEIGHT
    bars.data = [[sum(report.games_by_rounds.get(first + more, 0) for more in range(per_bar)) for first in starts]]
    bars.bars[0].fillColor, bars.bars.strokeColor, bars.groupSpacing = BLUE, None, 2
    every = -(-len(starts) // 10)
    bars.categoryAxis.categoryNames = ["" if index % every else str(first) for index, first in enumerate(starts)]
    bars.categoryAxis.visibleTicks, bars.valueAxis.valueMin = False, 0
    for axis in (bars.categoryAxis, bars.valueAxis):
        axis.labels.fontName, axis.labels.fontSize, axis.strokeColor = "Helvetica", 9, GREY
    page.add(bars)


def _intervals(page: Drawing, left: float, bottom: float, rows: list[tuple[str, Estimate, Color]], fair: float) -> None:
    width = 190
    # At least ten points each way, so that a fair game does not look lopsided.
    reach = max(0.1, *(max(each.high - fair, fair - each.low) for _, each, _ in rows))
    least, most = max(fair - reach, 0), min(fair + reach, 1)

    def across(share: float) -> float:
        return left + width * (share - least) / (most - least)

    page.add(Line(left, bottom, left + width, bottom, strokeColor=GREY))
    page.add(Line(across(fair), bottom, across(fair), bottom + PLOT_HEIGHT, strokeColor=GREY, strokeDashArray=[3, 3]))
    for share in (least, fair, most):
        _write(page, across(share), bottom - 14, f"{share:.0%}", 9, anchor="middle")
    for index, (name, estimate, colour) in enumerate(rows):
        y = bottom + PLOT_HEIGHT * (1 - (index + 0.5) / len(rows))
        _write(page, left - 8, y - 3, name, 9, anchor="end")
        page.add(Line(across(estimate.low), y, across(estimate.high), y, strokeColor=colour, strokeWidth=1.5))
        page.add(Circle(across(estimate.value), y, 3, fillColor=colour, strokeColor=None))


def _write(
    page: Drawing,
    x: float,
    y: float,
    text: str,
    size: int,
    ink: Color = INK,
    bold: bool = False,
    anchor: Literal["start", "middle", "end"] = "start",
) -> None:
    font = "Helvetica-Bold" if bold else "Helvetica"
    page.add(String(x, y, text, fontName=font, fontSize=size, fillColor=ink, textAnchor=anchor))
