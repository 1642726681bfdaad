"""Just measuring, on the table's screen or on a phone."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Path
from fastapi.responses import Response
from pydantic import BaseModel

from inkref.table.finding.viewfinder import FinderView
from inkref.table.gauge import Asked, Gauge, Reading, Span
from inkref.table.routes import finding
from inkref.table.routes.asking import TheTable, Who, as_jpeg, only_table


async def _gauge(name: Annotated[str, Path(max_length=40)], visitor: Who, table: TheTable) -> Gauge:
    if visitor.role not in ("table", "measure"):
        raise HTTPException(403, "This link cannot measure. Scan the code under Just measure on the table's screen.")
    return table.gauges.of(visitor.role, name)


TheGauge = Annotated[Gauge, Depends(_gauge)]

router = APIRouter(prefix="/api/measure/{name}", dependencies=[Depends(_gauge)])
router.include_router(finding.router)


class GaugeView(BaseModel):
    finder: FinderView


@router.get("")
def so_far(gauge: TheGauge) -> GaugeView:
    return GaugeView(finder=gauge.finder.view())


@router.post("/read")
def read(gauge: TheGauge) -> Reading:
    return gauge.read()


@router.get("/readings/{reading}.jpg", response_class=Response)
def picture(reading: str, gauge: TheGauge) -> Response:
    return as_jpeg(gauge.picture(reading))


@router.post("/span")
def span(asked: Asked, gauge: TheGauge) -> Span:
    return gauge.span(asked)


@router.post("/to-game", dependencies=[Depends(only_table)])
def set_up_game(gauge: TheGauge, table: TheTable) -> None:
    """Set-up takes this camera and this board."""
    table.setup.for_new_game()
    table.setup.finder.take_over(gauge.finder)
