from groundsight.audit.drawing.frames import VIDEOS
from groundsight.audit.scenarios.twins import DrawnTwins


class VideoFrames(DrawnTwins):
    """Does it tell a video from the same frames played backwards?"""

    drawings = VIDEOS
