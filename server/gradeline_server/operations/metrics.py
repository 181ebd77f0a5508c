"""The state of the queue for Prometheus, from the database, so that all web processes agree."""

from prometheus_client import CollectorRegistry, Gauge, generate_latest
from sqlalchemy import func
from sqlalchemy.orm import Session

from ..jobs import statistics
from ..submissions.models import StoredResult
from .flags import maintenance_message


def exposition(session: Session) -> bytes:
    registry = CollectorRegistry()

    def gauge(name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, namespace="gradeline", registry=registry)

    queue = statistics.queue_statistics(session)
    alive = [worker.is_alive for worker in statistics.workers(session)]
    errors = statistics.UNRESOLVED_GRADER_ERRORS.with_only_columns(func.count(StoredResult.id))
    gauge("workers_alive", "Workers that can grade.").set(alive.count(True))
    gauge("workers_lost", "Workers that fell silent in the last hour.").set(alive.count(False))
    waiting = gauge("jobs_waiting", "Jobs in the queue.", "priority")
    for priority, count in queue.waiting.items():
        waiting.labels(priority.name.lower()).set(count)
    gauge("jobs_running", "Jobs that workers have now.").set(queue.running)
    gauge("longest_wait_seconds", "Of the submissions that wait now.").set(
        queue.longest_wait_seconds
    )
    gauge("results_last_hour", "Gradings that ended in the last hour.").set(queue.finished)
    gauge("grader_errors", "Submissions whose latest grading was a grader error.").set(
        session.scalar(errors) or 0
    )
    gauge("maintenance", "1 in maintenance mode.").set(maintenance_message(session) is not None)
    for name, meaning, spread in [
        ("wait_seconds", "From upload to the start of grading, in the last hour.", queue.wait),
        ("grading_seconds", "From the start of grading to its end, in the last hour.", queue.run),
    ]:
        quantiles = gauge(name, meaning, "statistic")
        if spread:
            quantiles.labels("median").set(spread.median_seconds)
            quantiles.labels("p95").set(spread.p95_seconds)
    return generate_latest(registry)
