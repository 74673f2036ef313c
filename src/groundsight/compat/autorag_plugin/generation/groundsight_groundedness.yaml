_target_: groundsight.compat.autorag_plugin.configs.GenerationMetric
description: The F1 of citation recall and precision
metric: groundedness
judge: local
records: null  # a file that gives each question its images, evidence or facts
