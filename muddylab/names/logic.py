"""The public names that need only NumPy."""

from environment.channel import Channel as Channel
from logic.answers import NOT_HEARD as NOT_HEARD
from logic.errors import BadInput as BadInput
from logic.mind import Memory as Memory
from logic.mind import Mind as Mind
from logic.puzzle import Puzzle as Puzzle
from logic.transcript import Transcript as Transcript
from logic.view import View as View
