"""What makes and keeps runs: building, doing only what changed, schedules, rollbacks and logs."""
