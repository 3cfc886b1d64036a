"""The job runner, on Celery or on threads."""
