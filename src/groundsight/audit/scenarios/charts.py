from groundsight.audit.drawing.charts import CHARTS
from groundsight.audit.scenarios.twins import DrawnTwins


class Charts(DrawnTwins):
    """Can it read values, extremes and sums from bar, line and pie charts?"""

    drawings = CHARTS
