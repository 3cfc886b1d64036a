"""A tender or a contract, item by item."""

from pincite.review.brief.required import Requirement, requirements

__all__ = ["Requirement", "requirements"]
