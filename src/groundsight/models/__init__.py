"""Pretrained and hosted models."""

from groundsight.models.calling.budget import shared_budget
from groundsight.models.chat import ChatModel, open_model
from groundsight.models.messages import Ending, Reply, Request, Turn

__all__ = ["ChatModel", "Ending", "Reply", "Request", "Turn", "open_model", "shared_budget"]
