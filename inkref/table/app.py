"""The web application: the routes, the page's files, and one shape for every refusal."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from cards.draw.doodles import doodles
from engine.errors import Refusal
from inkref.errors import USER_ERRORS
from inkref.referee.course import StaleTap
from inkref.table.guard import Guard
from inkref.table.reels import Missing
from inkref.table.routes import news, past, phones, play, preparing
from inkref.table.table import Table

PAGE = Path(__file__).with_name("page")


def build_app(table: Table) -> ASGIApp:
    # Windows takes these from its registry, where other programs may have made them text/plain.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from the internet
    app.state.table = table
    for router in (news.router, play.players, play.host, phones.router, preparing.router, past.router):
        app.include_router(router)
    app.get("/api/doodles")(lambda: doodles())
    app.mount("/", StaticFiles(directory=PAGE, html=True))
    for kind in (*USER_ERRORS, OSError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    return Guard(app, table.identify if table.keys else None)


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    match error:
        case HTTPException():
            return JSONResponse({"error": error.detail}, error.status_code)
        case RequestValidationError():
            first = error.errors()[0]
            where = ".".join(str(part) for part in first["loc"][1:]) or "the request"
            return JSONResponse({"error": f"Cannot read {ascii(where)[:80]}: {first['msg']}."}, 422)
        case Refusal():
            details = {"rule": error.rule, "can_allow": error.can_allow, "about": error.about}
            return JSONResponse({"error": error.message} | details, 400)
        case OSError():
            return JSONResponse({"error": f"Cannot use {error.filename or 'a file'}: {error.strerror}."}, 500)
    status = 409 if isinstance(error, StaleTap) else 404 if isinstance(error, Missing) else 400
    return JSONResponse({"error": str(error)}, status)
