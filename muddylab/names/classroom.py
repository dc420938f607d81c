"""The public names that need Mesa."""

from agents.child import Child as Child
from environment.classroom import Classroom as Classroom
