"""The web application: the routes, the page's files, and one shape for every refusal."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, RootModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from cards.draw.doodles import doodles
from engine.errors import Refusal
from inkref.errors import USER_ERRORS
from inkref.referee.course import StaleTap
from inkref.table.reels import Missing
from inkref.table.routes import measuring, news, past, phones, play, preparing, sending
from inkref.table.table import Table

PAGE = Path(__file__).with_name("page")

Doodles = RootModel[dict[str, str]]  # each one's SVG path, by name


class Refused(BaseModel):
    error: str
    rule: str | None = None  # the ruling behind it
    can_allow: bool = False  # the table may overrule it
    about: tuple[str, ...] = ()


def build_app(table: Table) -> FastAPI:
    """It is served only behind a `Guard`, which says who is asking."""
    # Windows takes these from its registry, where other programs may have made them text/plain or image/svg.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    mimetypes.add_type("image/svg+xml", ".svg")
    app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from the internet
    app.state.table = table
    for router in (news.router, play.players, play.host, phones.router, past.router):
        app.include_router(router)
    for router in (preparing.router, measuring.router, sending.router):
        app.include_router(router)
    app.state.openings = {}
    app.get("/open/{token}", include_in_schema=False)(_open_once)
    app.get("/api/doodles", response_model=Doodles)(lambda: doodles())
    app.mount("/", StaticFiles(directory=PAGE, html=True))
    for kind in (*USER_ERRORS, OSError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    return app


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    status, refused = 400, Refused(error=str(error))
    match error:
        case HTTPException():
            status, refused.error = error.status_code, error.detail
        case RequestValidationError():
            first = error.errors()[0]
            where = ".".join(str(part) for part in first["loc"][1:]) or "the request"
            status, refused.error = 422, f"Cannot read {ascii(where)[:80]}: {first['msg']}."
        case Refusal():
            refused = Refused(error=error.message, rule=error.rule, can_allow=error.can_allow, about=error.about)
        case OSError():
            named = error.filename if request.scope["visitor"].role == "table" else None
            status, refused.error = 500, f"Cannot use {named or 'a file'}: {error.strerror}."
        case StaleTap():
            status = 409
        case Missing():
            status = 404
    return JSONResponse(refused.model_dump(mode="json"), status)


def _open_once(token: str, request: Request) -> RedirectResponse:
    return RedirectResponse(request.app.state.openings.pop(token, "/"))
