"""Runs and recomputes."""

from fastapi import APIRouter

from psev.api.strict_route import StrictRoute

router = APIRouter(prefix="/v1", tags=["Runs"], route_class=StrictRoute)
