"""Prefect flows, tasks, schedules and artifacts."""
