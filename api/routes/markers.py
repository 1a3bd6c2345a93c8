"""Lab-marker studies."""

from fastapi import APIRouter

from psev.api.strict_route import StrictRoute

router = APIRouter(prefix="/v1", tags=["Markers"], route_class=StrictRoute)
