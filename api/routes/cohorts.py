"""Cohorts and signatures."""

from fastapi import APIRouter

from psev.api.strict_route import StrictRoute

router = APIRouter(prefix="/v1", tags=["Cohorts"], route_class=StrictRoute)
