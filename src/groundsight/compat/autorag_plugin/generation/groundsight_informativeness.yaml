_target_: groundsight.compat.autorag_plugin.configs.GenerationMetric
description: The F1 of completeness and relevance
metric: informativeness
judge: local
records: null  # a file that gives each question its images, evidence or facts
